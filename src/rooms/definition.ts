import * as v from 'valibot'
import { type BotId, botId, splitBotId } from '../bots/bot'
import { sameData } from '../core/data'
import { StyleSchema } from './engine/entries'
import { DEFAULT_LIMITS } from './engine/next'

export const MAX_MEMBERS = 24
export const MAX_ROOM_NAME = 64
const MAX_TOPIC = 99_999

const Seats = v.optional(v.array(v.string()), [])
const Count = v.pipe(v.number(), v.integer(), v.minValue(1))

/** Where a gateway keeps a room that it runs itself. */
const HostedSchema = v.object({
  connection: v.string(),
  /** On a shared gateway a room belongs to one profile. */
  profile: v.string(),
  room: v.string(),
  members: v.array(v.object({ id: v.string(), bot: v.string(), handle: v.string(), name: v.string() })),
})
export type Hosted = v.InferOutput<typeof HostedSchema>

/** Loose, so that what a newer Muster added is carried along when this one saves. */
export const DefinitionSchema = v.looseObject({
  id: v.pipe(v.string(), v.regex(/^[a-z0-9]{1,32}$/)),
  /** Zero for a group's room that has never been saved. */
  updatedAt: v.number(),
  /** When each setting was last changed. Of two copies the later change wins, except that a deletion is final. */
  changedAt: v.optional(v.record(v.string(), v.number())),
  deleted: v.optional(v.boolean()),
  name: v.optional(v.string(), ''),
  /** A group's room has the group's name and members. `members` then only gives their order. */
  group: v.optional(v.string()),
  members: Seats,
  muted: Seats,
  /** Takes unaddressed messages in the Lead style. Without it, the first member does. */
  lead: v.optional(v.string()),
  style: v.optional(StyleSchema, 'discuss'),
  limits: v.optional(v.object({ rounds: Count, messages: Count, tokens: v.optional(Count) }), DEFAULT_LIMITS),
  purpose: v.optional(v.string(), ''),
  notes: v.optional(v.string(), ''),
  pinned: v.optional(v.boolean()),
  /** An emoji, or a very small picture as a data URL: every roster read carries it. */
  picture: v.optional(v.string()),
  /** The newest topic begun on any computer. */
  topic: v.optional(v.pipe(Count, v.maxValue(MAX_TOPIC))),
  hosted: v.optional(HostedSchema),
  /** Checked by the teams feature. */
  workflows: v.optional(v.array(v.unknown())),
})
export type Definition = v.InferOutput<typeof DefinitionSchema>

export function blankDefinition(id: string): Definition {
  return v.parse(DefinitionSchema, { id, updatedAt: 0 })
}

/** The definition with a change made at `now`. */
export function changed(before: Definition, change: Partial<Definition>, now: number): Definition {
  // Another machine's clock may be ahead of ours.
  const updatedAt = Math.max(now, before.updatedAt + 1)
  // A room made by hand has no other copy that its first settings could meet.
  const made = before.updatedAt === 0 && !before.group
  const keys = made ? [] : Object.keys(change).filter((key) => !sameData(before[key], change[key]))
  const changedAt = { ...before.changedAt, ...Object.fromEntries(keys.map((key) => [key, updatedAt])) }
  return { ...before, ...change, updatedAt, changedAt }
}

const changesOf = (a: Definition, b: Definition): [string, number][] =>
  Object.entries(a.changedAt ?? {}).filter(([key, at]) => at > (b.changedAt?.[key] ?? 0))

/** Whether `a` knows something that `b` does not. */
export function supersedes(a: Definition, b: Definition | undefined): boolean {
  return !b || (!b.deleted && (a.deleted === true || a.updatedAt > b.updatedAt || changesOf(a, b).length > 0))
}

/** Two copies as one, setting by setting, so that pinning a room here cannot undo the notes written elsewhere. */
export function merged(a: Definition, b: Definition | undefined): Definition {
  if (b && !supersedes(a, b)) return b
  if (!b || a.deleted) return a
  const [older, newer] = a.updatedAt > b.updatedAt ? [b, a] : [a, b]
  const kept = changesOf(older, newer)
  const changedAt = { ...newer.changedAt, ...Object.fromEntries(kept) }
  return { ...newer, ...Object.fromEntries(kept.map(([key]) => [key, older[key]])), changedAt }
}

/** A connection's id differs from one Desktop to the next, so on a gateway its own bots go by profile alone. */
export function toGateway(definition: Definition, connectionId: string): object {
  const { id, updatedAt, deleted } = definition
  if (deleted) return { id, updatedAt, deleted }
  return mapSeats(definition, (seat) =>
    splitBotId(seat).connectionId === connectionId ? splitBotId(seat).profile : seat,
  )
}

export function fromGateway(stored: unknown, connectionId: string): Definition | undefined {
  const parsed = v.safeParse(DefinitionSchema, stored)
  if (!parsed.success || parsed.output.hosted) return undefined
  return mapSeats(parsed.output, (seat) => (seat.includes('/') ? seat : botId(connectionId, seat)))
}

function mapSeats(definition: Definition, rename: (seat: BotId) => string): Definition {
  const { members, muted, lead } = definition
  return { ...definition, members: members.map(rename), muted: muted.map(rename), lead: lead && rename(lead) }
}
