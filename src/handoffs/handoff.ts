import * as v from 'valibot'
import { TicketSchema } from '../gateway/turn/types'
import type { Format } from '../storage/format'

const maybeText = v.optional(v.string())

const HandoffSchema = v.object({
  id: v.string(),
  at: v.number(),
  /** Bot ids. */
  sender: v.string(),
  target: v.string(),
  /** The chat that asked. A new chat has no id until Desktop has made it. */
  chat: maybeText,
  /** The relay's id, for a message that a bot sent to another machine. */
  envelope: maybeText,
  text: v.string(),
  files: v.array(v.object({ name: v.string(), mime: v.string(), base64: v.string(), path: maybeText })),
  /** Attachments that travel as references, such as `@url:…`. */
  references: v.array(v.string()),
  /** The names of attachments that cannot reach the target. */
  leftOut: v.array(v.string()),
  /** What was said before the message, once it has been read. */
  context: maybeText,
  /** A hand-off has two legs, each a turn: to the target, and back with the reply. */
  stage: v.picklist(['asking', 'reporting', 'over']),
  /** Names the present leg. Sending anew takes a new one. */
  ref: v.string(),
  ticket: v.optional(TicketSchema),
  stopping: v.optional(v.boolean()),
  targetChat: maybeText,
  reply: maybeText,
  /** Why a relayed message has no reply. */
  refusal: maybeText,
  /** Why the present leg goes no further until the user acts. */
  problem: v.optional(v.object({ outcome: v.picklist(['failed', 'uncertain', 'stopped']), reason: v.string() })),
  dismissed: v.optional(v.boolean()),
})
export type Handoff = v.InferOutput<typeof HandoffSchema>

export type NewHandoff = Pick<Handoff, 'sender' | 'target' | 'text'> & Partial<Handoff>

export const HANDOFFS_FORMAT: Format<Handoff[]> = {
  name: 'list of hand-offs',
  version: 1,
  schema: v.array(HandoffSchema),
}

export const CANCELLED = { outcome: 'stopped', reason: '' } as const

export const isUnderWay = ({ stage, problem }: Handoff): boolean => stage !== 'over' && !problem
