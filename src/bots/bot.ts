import { defaultLook, hashOf, type Look } from '../avatars/look'
import { fold, oneLine } from '../core/text'
import type { ChatSummary, Profile } from '../gateway/profile'
import { handleOf, slugOf } from './mention-names'
import { type BotMeta, readMeta } from './meta'

/** A connection and a profile. Names are only labels. */
export type BotId = string

export interface GroupRef {
  id: string
  name: string
}

export interface Bot {
  id: BotId
  connectionId: string
  profile: string
  /** What the bot is called on screen. */
  title: string
  name?: string
  /** Set only where another machine has a profile of the same name. */
  handle?: string
  /** The machine's label, for a bot that is not on the primary connection. */
  machine?: string
  /** Its index in the stored lineup, if it is in that. */
  rank?: number
  look: Look
  group?: GroupRef
  /** Its Bot Chat, as last listed. */
  chat?: ChatSummary
  meta: BotMeta
  details: Profile
}

export type BotAddress = Pick<Bot, 'connectionId' | 'profile'>

/** What only the whole roster can say of a bot. */
export type Origin = Pick<Bot, 'connectionId' | 'machine' | 'handle' | 'rank'>

/** A profile's name holds no slash, so the last one splits the id. */
export function botId(connectionId: string, profile: string): BotId {
  return `${connectionId}/${profile}`
}

export function splitBotId(id: BotId): BotAddress {
  const slash = id.lastIndexOf('/')
  return { connectionId: id.slice(0, slash), profile: id.slice(slash + 1) }
}

export function toBot(details: Profile, origin: Origin): Bot {
  const { name: profile } = details
  const meta = readMeta(details.meta)
  return {
    ...origin,
    id: botId(origin.connectionId, profile),
    profile,
    title: oneLine(meta.shared.title ?? '') || details.displayName || untitled(profile),
    name: meta.own.name ?? undefined,
    look: lookOf(profile, meta),
    group: groupOf(meta),
    chat: details.chat ?? undefined,
    meta,
    details,
  }
}

/** A handle for a profile whose name an earlier machine already has: `hermes-studio`. */
export function distinctHandle(profile: string, machine: string, taken: ReadonlySet<string>): string {
  const base = `${handleOf({ profile })}-${slugOf(machine) || 'remote'}`
  let handle = base
  for (let count = 2; taken.has(handle); count++) handle = `${base}-${count}`
  return handle
}

function untitled(profile: string): string {
  if (profile === 'default') return 'Hermes'
  return profile.replace(/[-_]+/g, ' ').replace(/\b[a-z]/g, (letter) => letter.toUpperCase())
}

function lookOf(profile: string, { shared }: BotMeta): Look {
  const derived = defaultLook(profile)
  if (profile === 'default' && !shared.custom) return derived
  return { shape: shared.shape || derived.shape, color: shared.color || derived.color }
}

function groupOf({ own, shared }: BotMeta): GroupRef | undefined {
  if (own.group !== undefined) return own.group ?? undefined
  const name = oneLine(shared.sectionName || (shared.groups ? shared.groups[0] : shared.group) || '')
  // Bot Mode's groups have only names. The id is derived, so that every machine arrives at the same one.
  return name ? { id: `bm${hashOf(fold(name)).toString(36)}`, name } : undefined
}
