import * as v from 'valibot'
import { type BotId, botId, splitBotId } from '../bots/bot'
import { StyleSchema } from './engine/entries'
import { DEFAULT_LIMITS } from './engine/next'

export const MAX_MEMBERS = 24
export const MAX_ROOM_NAME = 64

const Seats = v.optional(v.array(v.string()), [])
const Count = v.pipe(v.number(), v.integer(), v.minValue(1))

/** Loose, so that what a newer Muster added is carried along when this one saves. */
export const DefinitionSchema = v.looseObject({
  id: v.pipe(v.string(), v.regex(/^[a-z0-9]{1,32}$/)),
  /** The latest copy wins, except that a deletion is final. */
  updatedAt: v.number(),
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
  /** Checked by the teams feature. */
  workflows: v.optional(v.array(v.unknown())),
})
export type Definition = v.InferOutput<typeof DefinitionSchema>

export function blankDefinition(id: string): Definition {
  return v.parse(DefinitionSchema, { id, updatedAt: 0 })
}

export function supersedes(a: Definition, b: Definition | undefined): boolean {
  return !b || (!b.deleted && (a.deleted === true || a.updatedAt > b.updatedAt))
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
  if (!parsed.success) return undefined
  return mapSeats(parsed.output, (seat) => (seat.includes('/') ? seat : botId(connectionId, seat)))
}

function mapSeats(definition: Definition, rename: (seat: BotId) => string): Definition {
  const { members, muted, lead } = definition
  return { ...definition, members: members.map(rename), muted: muted.map(rename), lead: lead && rename(lead) }
}
