import type { Look } from '../../avatars/look'
import { messageOf } from '../../core/errors'
import { oneLine } from '../../core/text'
import { isTransportFailure } from '../../gateway/rpc'
import { type Bot, botId } from '../bot'
import type { Roster } from '../roster'

export interface BotDraft {
  connectionId: string
  profile: string
  /** As typed, in any script. */
  name: string
  title: string
  description: string
  look: Look
}

export interface Created {
  bot: Bot
  /** What went wrong after the profile itself was made. */
  problems: string[]
}

/**
 * A new bot starts with the default profile's settings, so that it can answer at once and has the same sandbox and
 * approval rules. A blank profile would lack a custom provider's address. It keeps none of that profile's memory.
 */
export async function createBot(roster: Roster, draft: BotDraft, now: number): Promise<Created> {
  const { connectionId, profile, look } = draft
  const [name, title] = [oneLine(draft.name), oneLine(draft.title)]
  const description = draft.description.trim()
  const { profiles } = roster.connectionOf(draft)
  try {
    await profiles.create({ name: profile, description, soul: soulOf(name, title, description), cloneOf: 'default' })
  } catch (error) {
    // The answer may have been lost on the way, with the profile made all the same.
    const made = isTransportFailure(error) && (await profiles.list()).some((row) => row.name === profile)
    if (!made) throw error
  }

  const shared = { title: title || name, ...look, custom: true, imageKind: 'shape', created: now }
  const problems: string[] = []
  const attempt = (what: string, step: Promise<void>): Promise<unknown> =>
    step.catch((error: unknown) => problems.push(`${what}: ${messageOf(error)}`))
  await Promise.all([
    attempt('It still has a copy of what Hermes remembers', profiles.eraseMemory(profile)),
    attempt(
      'Its title and face were not saved',
      roster.updateMeta(draft, () => ({ shared, ...(title && { own: { name } }) })),
    ),
  ])
  const id = botId(connectionId, profile)
  if (!roster.byId.peek().has(id)) await roster.refresh()
  const bot = roster.byId.peek().get(id)
  if (!bot) throw new Error(`${profile} was created, but Hermes has not listed it yet. ${problems.join(' ')}`)
  return { bot, problems }
}

function soulOf(name: string, title: string, description: string): string {
  const role = title ? `, the team's ${title}` : ''
  const lasting =
    'You are one of a team of agents that work for the same person. Your memory and your chats are your own, and they last.'
  return `${[`# ${name}`, `You are ${name}${role}.`, description, lasting].filter(Boolean).join('\n\n')}\n`
}
