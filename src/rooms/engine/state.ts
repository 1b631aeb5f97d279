import * as v from 'valibot'
import { TicketSchema } from '../../gateway/turn/types'
import { LimitSchema, MarkSchema, StyleSchema, TroubleSchema } from './entries'

const BotIds = v.array(v.string())
const Remark = v.object({ seq: v.number(), at: v.number(), bot: v.optional(v.string()), text: v.string() })

const CallSchema = v.object({ bot: v.string(), round: v.number() })
/** A member who is due to speak. */
export type Call = v.InferOutput<typeof CallSchema>

const WorkSchema = v.object({
  ...CallSchema.entries,
  id: v.string(),
  /** The turn answers the messages up to here. */
  upTo: v.number(),
  ticket: v.optional(TicketSchema),
  stopping: v.optional(v.boolean()),
})
/** A turn that has started and not ended. */
export type Work = v.InferOutput<typeof WorkSchema>

/** A room's log, folded. Lists stand in for maps so that no bot's id can be mistaken for a property. */
export const StateSchema = v.object({
  seq: v.number(),
  topic: v.number(),
  topicStart: v.number(),
  /** How far into the log each member has read. */
  read: v.array(v.object({ bot: v.string(), seq: v.number() })),
  waiting: v.array(CallSchema),
  working: v.array(WorkSchema),
  paused: v.optional(LimitSchema),
  style: StyleSchema,
  /** Whom the user addressed: in Discuss, their replies wake each other. */
  audience: BotIds,
  /** A workflow's stage is running. */
  staged: v.optional(v.boolean()),
  /** Stopped or failed: only the user wakes them again. */
  held: BotIds,
  /** What has been spent since the user last gave the room an allowance. */
  spent: v.object({ turns: v.array(CallSchema), messages: v.number(), tokens: v.number() }),
  /** Members whose latest turn can be tried again. */
  troubles: v.array(v.object({ ...Remark.entries, bot: v.string(), outcome: TroubleSchema })),
  /** The `@user` that has had no answer. */
  asked: v.optional(Remark),
  latest: v.optional(Remark),
  mirror: v.optional(MarkSchema),
  tokens: v.number(),
  /** Turns whose use the gateway did not report. */
  uncounted: v.number(),
})
export type RoomState = v.InferOutput<typeof StateSchema>

export const EMPTY_ROOM: RoomState = {
  seq: 0,
  topic: 1,
  topicStart: 0,
  read: [],
  waiting: [],
  working: [],
  style: 'discuss',
  audience: [],
  held: [],
  spent: { turns: [], messages: 0, tokens: 0 },
  troubles: [],
  tokens: 0,
  uncounted: 0,
}

export function isRunning(state: RoomState): boolean {
  return state.working.length > 0 || (state.waiting.length > 0 && !state.paused)
}

/** The last entry that the member's session is known to hold. */
export function readUpTo(state: RoomState, bot: string): number {
  return Math.max(state.topicStart, state.read.find((mark) => mark.bot === bot)?.seq ?? 0)
}
