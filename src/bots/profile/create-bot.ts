import type { Look } from '../../avatars/look'
import { sameData } from '../../core/data'
import { messageOf } from '../../core/errors'
import { oneLine } from '../../core/text'
import type { Connection } from '../../gateway/connection'
import { dropBundledSkills, dropInherited, eraseMemory } from '../../gateway/profile-files'
import { isTransportFailure } from '../../gateway/rpc'
import { describe } from '../../gateway/setup'
import { withSection } from '../../gateway/soul-section'
import { type Bot, botId } from '../bot'
import type { Bots } from '../bots'
import { profileNameFor } from '../profile-name'
import { type BotChange, namesOf, problemsIn, readPicture, writeBot } from './change-bot'
import { loadable, reworded, soulOf } from './persona'

/** All that makes a bot, wherever it is made. Whatever is left out is as in the profile that it starts from. */
export interface BotDesign extends Pick<BotChange, 'model' | 'skills' | 'toolsets' | 'mcpServers' | 'picture' | 'pet'> {
  /** As typed, in any script. */
  name: string
  title?: string
  description?: string
  look?: Look
  /** Without it, one is written from the name, title and description. */
  soul?: string
  withoutBundledSkills?: boolean
}

export interface BotDraft extends BotDesign {
  connectionId: string
  /** Without it, a free one is made from the name. */
  profile?: string
  /** The profile whose settings, keys and skills it gets. Usually `default`. */
  startFrom?: string
}

export interface Created {
  bot: Bot
  /** What went wrong after the profile itself was made, a sentence each. */
  problems: string[]
}

interface Creation {
  /** It keeps the memory and the personality of the profile that it starts from. */
  twin?: boolean
  /** Its chat is about to be opened, so its backend starts while the rest is done. */
  warm?: boolean
}

/**
 * A new bot is always a clone, so that it can answer at once and has the user's sandbox and approval rules: a blank
 * profile would lack these, and a custom provider's address. It rejects only if there is no bot to give.
 */
export async function createBot(bots: Bots, draft: BotDraft, { twin, warm }: Creation = {}): Promise<Created> {
  const { roster } = bots
  const { connectionId, startFrom = 'default', description: typed = '', soul: written = '', ...design } = draft
  const connection = roster.connectionOf(draft)
  const { profiles } = connection
  const names = { name: oneLine(draft.name), title: oneLine(draft.title ?? '') }
  if (!names.name) throw new Error('Give the bot a name.')
  const description = typed.trim()
  const soul = loadable(written.trim() ? written : soulOf(names.name, names.title, description))
  const profile = draft.profile ?? freeName(bots, connectionId, names.name)
  await profiles.create({ name: profile, description, soul, cloneOf: startFrom }).catch(async (error: unknown) => {
    if (isTransportFailure(error) && (await wasJustMade(connection, profile, soul))) return
    // The name may have been taken since the roster was read.
    void roster.machine(connectionId)?.refresh()
    throw error
  })

  const problems: string[] = []
  const attempt = (what: string, step: Promise<unknown>): Promise<unknown> =>
    step.catch((error: unknown) => problems.push(`${what}: ${messageOf(error)}`))
  // A backend reads its keys as it starts, and the rest only when a chat is opened.
  const warming = attempt(
    `It may have the messaging tokens of ${startFrom}`,
    dropInherited(connection, profile, !twin),
  ).then(() => (warm ? connection.transport.backend(profile)?.hold() : undefined))
  const [release] = await Promise.all([
    warming,
    twin || attempt(`It still has a copy of what ${startFrom} remembers`, eraseMemory(connection, profile)),
    draft.withoutBundledSkills && attempt('It still has the bundled skills', dropBundledSkills(connection, profile)),
  ])
  // Storing its names puts it in the roster, so that waits until it is safe to talk to.
  const change = { ...design, names, picture: draft.picture ?? undefined }
  problems.push(...problemsIn(await writeBot(bots, { connectionId, profile }, change, true)))
  release?.()

  const id = botId(connectionId, profile)
  if (!roster.byId.peek().has(id)) await roster.machine(connectionId)?.refresh()
  const bot = roster.byId.peek().get(id)
  if (!bot) throw new Error(`${profile} was created, but Hermes has not listed it yet. ${problems.join(' ')}`)
  return { bot, problems }
}

function freeName({ roster }: Bots, connectionId: string, name: string): string {
  const known = roster.machine(connectionId)?.profiles.peek() ?? []
  return profileNameFor(
    name,
    known.map((row) => row.name),
  )
}

/**
 * Whether a profile was made although the answer was lost on the way. Taking an older one of that name for it would
 * erase that one's memory, so it must have our SOUL.md and nothing that a roster has stored.
 */
async function wasJustMade(connection: Connection, profile: string, soul: string): Promise<boolean> {
  const row = (await connection.profiles.list()).find(({ name }) => name === profile)
  return sameData(row?.meta, {}) && oneLine((await describe(connection, profile)).soul) === oneLine(soul)
}

/** A twin under another name. Routines, chats, groups, rooms and the Teamwork section stay with the original. */
export async function duplicateBot(bots: Bots, original: Bot, typed: string): Promise<Created> {
  const { connectionId, profile: startFrom, look } = original
  const connection = bots.roster.connectionOf(original)
  const [setup, picture] = await Promise.all([describe(connection, startFrom), readPicture(bots, original)])
  const name = oneLine(typed)
  const profile = freeName(bots, connectionId, name)
  const { name: before, title } = namesOf(original)
  // A profile's name may be a common word, so it is replaced only where it is marked as a name.
  const marked = ['@#', '`#`', '🤖 #'].map(
    (form) => [form.replace('#', startFrom), form.replace('#', profile)] as const,
  )
  const renamed = (text: string): string => reworded(text, [[before, name], ...marked])
  const [soul, description] = [renamed(withSection(setup.soul, '')), renamed(setup.description)]
  const pet = original.meta.own.pet ?? undefined
  const draft = { connectionId, profile, startFrom, name, title, description, soul, look, picture, pet }
  return createBot(bots, draft, { twin: true })
}

export function announce({ services }: Bots, { bot, problems }: Created): void {
  for (const message of problems)
    services.desktop.toast({ kind: 'warning', title: `${bot.title} was created`, message })
}
