import type { BotId } from '../bots/bot'
import { findMentions, handleOf, type Mentionable } from '../bots/mentions'
import { listOf } from '../core/text'
import type { Definition } from './definition'
import type { Message, Style } from './engine/entries'

type Seating = Pick<Definition, 'members' | 'muted' | 'lead'>

export interface Addressing {
  to: BotId[]
  /** Why a mention woke nobody. */
  warning?: string
}

const unmuted = ({ members, muted }: Seating): BotId[] => members.filter((id) => !muted.includes(id))

export function leadOf(room: Seating): BotId | undefined {
  return unmuted(room).find((id) => id === room.lead) ?? unmuted(room)[0]
}

/** Whom a message of the user's goes to. A name that two members share is an error that asks which was meant. */
export function addressees(
  { text, style, quote }: { text: string; style: Style; quote?: Message },
  room: Seating,
  seated: readonly Mentionable[],
  userName?: string,
): Addressing {
  const { ids, everyone, unknown, ambiguous } = findMentions(text, seated, userName)
  const [unclear] = ambiguous
  if (unclear) {
    const handles = seated.filter((bot) => unclear.ids.includes(bot.id)).map((bot) => `@${handleOf(bot)}`)
    throw new Error(`@${unclear.name} could be ${handles.join(' or ')}. Write the one that you mean.`)
  }
  if (ids.length > 0 || everyone || unknown.length > 0) {
    const to = [...new Set([...ids, ...(everyone ? unmuted(room) : [])])]
    const strangers = listOf(unknown.slice(0, 5).map((name) => `@${name}`))
    const warning = `Nobody in this room is called ${strangers}${to.length > 0 ? '' : ', so nobody was asked'}.`
    return { to, ...(unknown.length > 0 && { warning }) }
  }
  if (quote && quote.kind !== 'user' && room.members.includes(quote.bot)) return { to: [quote.bot] }
  const to = style === 'lead' ? unmuted(room).filter((id) => id === leadOf(room)) : unmuted(room)
  return to.length > 0 ? { to } : { to, warning: 'This room has no unmuted member, so nobody was asked.' }
}

/** Whom a bot's reply calls on. A reply that is nothing but names gives them nothing to answer, and so wakes no bot. */
export function calledBy(
  reply: string,
  room: Seating,
  seated: readonly Mentionable[],
  userName?: string,
): { to: BotId[]; asksUser: boolean } {
  const { ids, everyone, user, bare } = findMentions(reply, seated, userName)
  const awake = unmuted(room)
  const to = bare ? [] : [...new Set([...ids.filter((id) => awake.includes(id)), ...(everyone ? awake : [])])]
  return { to, asksUser: user }
}
