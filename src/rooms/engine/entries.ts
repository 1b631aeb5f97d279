import * as v from 'valibot'
import { TicketSchema } from '../../gateway/turn/types'
import type { Numbered } from '../../storage/journal'

export const STYLES = ['discuss', 'round', 'parallel', 'lead'] as const
export const StyleSchema = v.picklist(STYLES)
export type Style = (typeof STYLES)[number]

export const LimitSchema = v.picklist(['rounds', 'messages', 'tokens'])
export type Limit = v.InferOutput<typeof LimitSchema>

export const TroubleSchema = v.picklist(['failed', 'uncertain'])

const BotIds = v.array(v.string())

/** A file sent with a message. Its bytes are kept apart, under `id`. */
const FileSchema = v.object({ id: v.string(), name: v.string(), mime: v.string(), size: v.number() })
export type RoomFile = v.InferOutput<typeof FileSchema>

/** How far a hosted room's log has been copied from its gateway. */
export const MarkSchema = v.object({
  cursor: v.number(),
  thread: v.string(),
  discussion: v.string(),
  noted: v.array(v.string()),
})

const entry = <const Kind extends string, Fields extends v.ObjectEntries>(kind: Kind, fields: Fields) =>
  v.object({ kind: v.literal(kind), at: v.number(), ...fields })

/** `name` is what the bot was called then. It is shown only when the bot is gone. */
const author = { bot: v.string(), name: v.string() }

export const EntrySchema = v.variant('kind', [
  entry('user', {
    id: v.string(),
    text: v.string(),
    /** Who was addressed, in speaking order. */
    to: BotIds,
    style: StyleSchema,
    /** Why a mention in it woke nobody. */
    warning: v.optional(v.string()),
    quote: v.optional(v.object({ id: v.string(), name: v.string(), text: v.string() })),
    files: v.optional(v.array(FileSchema)),
    /** Cuts in: whoever it addresses drops what they are doing and takes this next. */
    steer: v.optional(v.boolean()),
    /** The name of the workflow stage that sent it. The plan then decides who is next, so replies wake nobody. */
    stage: v.optional(v.string()),
  }),
  /** A bot's message that no turn in this room produced, such as a routine's report. It wakes nobody. */
  entry('post', { id: v.string(), ...author, text: v.string() }),
  entry('started', { id: v.string(), bot: v.string() }),
  /** Written before the prompt leaves, so that a reload looks for the turn instead of sending it again. */
  entry('sent', { id: v.string(), bot: v.string(), ticket: TicketSchema }),
  entry('turn', {
    id: v.string(),
    ...author,
    outcome: v.picklist(['replied', 'passed', 'failed', 'stopped', 'uncertain']),
    /** The reply, or as much of it as had been written. */
    text: v.string(),
    reason: v.optional(v.string()),
    /** The teammates that the reply pulls in. */
    to: v.optional(BotIds),
    asksUser: v.optional(v.boolean()),
    steps: v.optional(v.array(v.object({ tool: v.string(), detail: v.string() }))),
    /** Absent when the gateway did not say. */
    tokens: v.optional(v.object({ input: v.number(), output: v.number() })),
    model: v.optional(v.string()),
  }),
  /** Stops one member, or all. `waiting` is who had still been due to speak. */
  entry('stop', { bot: v.optional(v.string()), waiting: BotIds }),
  entry('paused', { limit: LimitSchema, allowed: v.number(), waiting: BotIds }),
  entry('continue', {}),
  entry('retry', { bot: v.string() }),
  /** Lets go of a member's failed or uncertain turn, or without `bot`, of a call for the user. */
  entry('dismiss', { bot: v.optional(v.string()) }),
  entry('topic', {}),
  entry('reaction', { id: v.string(), emoji: v.string(), on: v.boolean() }),
  /** Messages that a member was given by another computer. */
  entry('seen', { bot: v.string(), ids: v.array(v.string()) }),
  entry('mirrored', { mark: MarkSchema }),
  entry('note', { text: v.string() }),
])

export type Entry = v.InferOutput<typeof EntrySchema>
export type Logged = Numbered<Entry>
export type EntryOf<Kind extends Entry['kind']> = Extract<Entry, { kind: Kind }>
export type Message = Numbered<EntryOf<'user' | 'post' | 'turn'>>

/** Whether the entry has an author, and so a row in the log. A turn that failed or passed has one too. */
export function hasAuthor(entry: Logged): entry is Message {
  return entry.kind === 'user' || entry.kind === 'post' || entry.kind === 'turn'
}

/** Whether the entry is something that was said to the room. */
export function isMessage(entry: Logged): entry is Message {
  return hasAuthor(entry) && (entry.kind !== 'turn' || entry.outcome === 'replied')
}

/** The messages among `entries` that the member's session does not hold. Its own replies are there already. */
export function unreadIn(entries: Logged[], bot: string): Message[] {
  const seen = new Set(entries.flatMap((entry) => (entry.kind === 'seen' && entry.bot === bot ? entry.ids : [])))
  return entries.filter(isMessage).filter((said) => !seen.has(said.id) && (said.kind !== 'turn' || said.bot !== bot))
}
