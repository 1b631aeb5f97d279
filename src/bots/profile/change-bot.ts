import type { Look } from '../../avatars/look'
import { isSnapshot } from '../../avatars/picture'
import { sleep } from '../../core/clock'
import { messageOf } from '../../core/errors'
import { oneLine } from '../../core/text'
import { renewTools } from '../../gateway/live-sessions'
import { readAvatar, writeAvatar } from '../../gateway/pictures'
import { applySetup, type Failures, type SetupChange } from '../../gateway/setup-change'
import type { Bot, BotAddress } from '../bot'
import type { Bots } from '../bots'
import type { MetaChange } from '../meta'

/** Whatever is left out stays as it is. */
export interface BotChange extends SetupChange {
  /** With no title, the name is what the bot is called on screen. */
  names?: { name: string; title: string }
  look?: Look
  /** A data URL from `toAvatar`. Null removes it. */
  picture?: string | null
  /** A pet's slug. Null removes it. */
  pet?: string | null
}

export const PARTS: Record<keyof BotChange, string> = {
  names: 'Name and title',
  look: 'Face',
  picture: 'Picture',
  pet: 'Pet',
  description: 'Description',
  soul: 'SOUL.md',
  model: 'Model',
  skills: 'Skills',
  toolsets: 'Toolsets',
  mcpServers: 'MCP servers',
}
const BUSY_POLL_MS = 1000

/** One sentence for each part that failed. */
export const problemsIn = (failed: Failures<BotChange>): string[] =>
  Object.entries(failed).map(([part, reason]) => `${PARTS[part as keyof BotChange]} not saved: ${reason}`)

export const namesOf = ({ name, title }: Bot): { name: string; title: string } =>
  name ? { name, title } : { name: title, title: '' }

/** Bot Mode uploads its own copy of a picture again after Muster has removed it. That one does not count. */
export function hasAvatar({ details, meta: { shared, own } }: Bot): boolean {
  return details.hasAvatar && (shared.imageKind === 'photo' || !own.pictureAt)
}

/** The bot's picture as a data URL, if it has one. */
export async function readPicture({ roster }: Bots, bot: Bot): Promise<string | undefined> {
  const avatar = hasAvatar(bot) ? await readAvatar(roster.connectionOf(bot), bot.profile) : undefined
  return avatar && !isSnapshot(avatar) ? avatar : undefined
}

/** Saves each part on its own, makes open conversations take it up, and gives the parts that failed. Never rejects. */
export async function changeBot(bots: Bots, bot: Bot, change: BotChange): Promise<Failures<BotChange>> {
  const failed = await writeBot(bots, bot, change)
  // Even a part that failed may have been applied by half.
  if (change.toolsets || change.mcpServers) await refreshTools(bots, bot)
  return failed
}

/** `changeBot` for a profile that has no conversations yet. `isNew` says that it has only just been made. */
export async function writeBot(
  { roster, services }: Bots,
  bot: BotAddress,
  change: BotChange,
  isNew = false,
): Promise<Failures<BotChange>> {
  const connection = roster.connectionOf(bot)
  const { names, look, picture, pet } = change
  const failed: Failures<BotChange> = await applySetup(connection, bot.profile, change, (body) =>
    services.overlays.confirm({ title: 'Use this model?', body, action: 'Use it' }),
  )
  const shared: MetaChange['shared'] = {
    ...(isNew && { imageKind: 'shape', created: services.clock.now() }),
    ...(look && { ...look, custom: true }),
  }
  const own: MetaChange['own'] = pet === undefined ? {} : { pet }
  if (names) {
    const [name, title] = [oneLine(names.name), oneLine(names.title)]
    shared.title = title || name
    own.name = title ? name : null
  }
  try {
    if (picture !== undefined) {
      await writeAvatar(connection, bot.profile, picture)
      shared.imageKind = picture ? 'photo' : 'shape'
      own.pictureAt = services.clock.now()
    }
  } catch (error) {
    failed.picture = messageOf(error)
  }
  const blocks = Object.entries({ shared, own }).filter(([, block]) => Object.keys(block).length)
  try {
    // The reading that this makes also brings a new description or model to the roster.
    const listed = blocks.length > 0 || change.description !== undefined || change.model
    if (listed) await roster.updateMeta(bot, () => Object.fromEntries(blocks), isNew)
  } catch (error) {
    for (const part of ['names', 'look', 'picture', 'pet'] as const) {
      if (change[part] !== undefined) failed[part] ??= messageOf(error)
    }
  }
  return failed
}

/** A turn in progress is never cut short unasked: its conversation gets its new tools when the turn ends. */
async function refreshTools({ roster, services }: Bots, bot: Bot): Promise<void> {
  const { desktop, clock } = services
  const report = desktop.reportFailure(`${bot.title} keeps its old tools in open chats until Desktop is restarted`)
  const renewed = new Set<string>()
  const renew = (stop = false): Promise<unknown> =>
    renewTools(roster.connectionOf(bot), bot.profile, stop, renewed).catch(report)
  if (!(await renew())) return
  let stop = false
  desktop.toast({
    kind: 'warning',
    message: `${bot.title} is working, and keeps its old tools until this turn ends.`,
    action: { label: 'Stop it', onClick: () => (stop = true) },
  })
  const retry = async (): Promise<void> => {
    do await sleep(clock, BUSY_POLL_MS)
    while (roster.byId.peek().has(bot.id) && (await renew(stop)))
  }
  void retry()
}
