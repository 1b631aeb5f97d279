import { type Bot, type BotId, botId } from '../bots/bot'
import type { Bots } from '../bots/bots'
import { handleOf } from '../bots/mention-names'
import { messageOf } from '../core/errors'
import { readingPlace } from '../gateway/bot-chat'
import { BOT_CHAT } from '../gateway/profile'
import type { ChatMessage } from '../gateway/snapshot'
import { readTranscript } from '../gateway/stored-conversations'
import type { Handoffs } from './handoffs'
import { readMessage } from './message'

/** One bot's message to another, and the answer. */
export interface Exchange {
  /** Absent for a sender that is not in the roster. */
  sender?: BotId
  senderName: string
  target: BotId
  text: string
  answer?: string
  /** Zero when the gateway does not say. */
  at: number
}

/** A message is kept in the chat of the bot that got it, so finding whom a bot asked means reading other bots' chats. */
export const MAX_CHATS = 20

/** After a crash Hermes runs the prompt again behind this note. The first try may or may not have been stored. */
const RESUMED = /^\[System note: Your previous turn was interrupted[^\]]*\]\s*/

export function exchangesIn(messages: ChatMessage[], target: Bot, team: readonly Bot[]): Exchange[] {
  const exchanges: Exchange[] = []
  let open: Exchange | undefined
  for (const { role, text, at } of messages) {
    if (role === 'assistant' && open && text) open.answer = text
    if (role !== 'user' || text.startsWith('[System:')) continue
    const message = readMessage(text.replace(RESUMED, ''))
    if (RESUMED.test(text) && message?.text === open?.text) continue
    open = message && {
      sender: senderOf(message, target, team),
      senderName: message.name,
      target: target.id,
      text: message.text,
      at,
    }
    if (open) exchanges.push(open)
  }
  return exchanges
}

/** Hermes signs with the profile's name, which means a bot of the same machine unless it names another. */
function senderOf({ handle, machine }: { handle: string; machine?: string }, target: Bot, team: readonly Bot[]) {
  const id = botId(machine ?? target.connectionId, handle === 'hermes' ? 'default' : handle)
  const own = team.find((bot) => bot.id === id && bot !== target)
  return (own ?? team.find((bot) => handleOf(bot) === handle))?.id
}

async function botChatOf({ roster }: Bots, bot: Bot): Promise<ChatMessage[]> {
  const place = await readingPlace(roster.connectionOf(bot), bot.profile)
  return (await readTranscript(place, bot.chat ? { id: bot.chat.id } : { title: BOT_CHAT }))?.messages ?? []
}

/** Who asked this bot what, and whom it asked, newest first. A chat that cannot be read is named in `problems`. */
export async function readExchanges(handoffs: Handoffs, bot: Bot) {
  const { bots } = handoffs
  await bots.roster.machine(bot.connectionId)?.refresh()
  const team = bots.roster.bots.peek()
  const me = team.find(({ id }) => id === bot.id) ?? bot
  const own = await botChatOf(bots, me)
  const words = new Set(own.flatMap(({ role, text }) => (role === 'tool' ? text.split(/[^\w-]+/) : [])))
  const asked = new Set(handoffs.all.peek().flatMap(({ sender, target }) => (sender === me.id ? [target] : [])))
  const named = (other: Bot): boolean =>
    asked.has(other.id) || (other.connectionId === me.connectionId && words.has(other.profile))
  const cheap = (other: Bot): boolean => {
    const { detected, transport } = bots.roster.connectionOf(other)
    return !!other.chat?.messages && !!detected.peek()?.listsAnyProfile && !transport.dormant.peek()
  }
  const others = team
    .filter((other) => other !== me && (named(other) || cheap(other)))
    .sort((a, b) => Number(named(b)) - Number(named(a)) || (b.chat?.at ?? 0) - (a.chat?.at ?? 0))
  const problems: string[] = []
  const read = others.slice(0, MAX_CHATS).map((other) =>
    botChatOf(bots, other).then(
      (messages) => exchangesIn(messages, other, team).filter(({ sender }) => sender === me.id),
      (error: unknown) => {
        problems.push(`Could not read the chat of ${other.title}. ${messageOf(error)}`)
        return []
      },
    ),
  )
  const exchanges = [exchangesIn(own, me, team), ...(await Promise.all(read))].flat()
  return { exchanges: exchanges.reverse().sort((a, b) => b.at - a.at), problems, cut: others.length > MAX_CHATS }
}
