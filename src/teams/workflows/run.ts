import * as v from 'valibot'
import type { BotId } from '../../bots/bot'
import { clip } from '../../core/text'
import type { EntryOf, Logged } from '../../rooms/engine/entries'
import type { Format } from '../../storage/format'
import type { Numbered } from '../../storage/journal'
import { type Stage, StageSchema } from './workflow'

/** One message to send, and the answers to wait for. It is stored before it is sent, and found again by `id`. */
const StepSchema = v.object({
  id: v.string(),
  stage: v.number(),
  bots: v.array(v.string()),
  text: v.string(),
  /** Only the log after this entry concerns the step. */
  after: v.number(),
})
export type Step = v.InferOutput<typeof StepSchema>

const RunSchema = v.object({
  id: v.string(),
  name: v.string(),
  task: v.string(),
  /** As they were at the start, with the ids of their bots. */
  stages: v.array(StageSchema),
  step: StepSchema,
  /** The room's count of tokens when the run was last given its budget. */
  tokensBefore: v.number(),
  /** A Stop up to this entry of the log has been taken back. */
  resumed: v.optional(v.number()),
  state: v.picklist(['going', 'stopped', 'done']),
})
/** A room's latest run. All else about it is in the room's log. */
export type Run = v.InferOutput<typeof RunSchema>
export const RUN_FORMAT: Format<Run> = { name: 'workflow run', version: 1, schema: RunSchema }

export type Turn = Numbered<EntryOf<'turn'>>

/** What the log says of a step. */
export interface Traces {
  sent: boolean
  /** The user pressed Stop. */
  stopped: boolean
  /** A new topic has put the earlier results out of the members' sight. */
  lost: boolean
  /** Each bot's last turn at the step. */
  turns: Map<BotId, Turn>
  /** Who has not given a result. */
  missing: BotId[]
}

export type Status = 'due' | 'working' | 'failed' | 'stopped' | 'lost' | 'budget' | 'sign-off' | 'finished' | 'done'

/** `entries` are those after `step.after`. What a bot says to another message of the user's is not its result. */
export function tracesOf({ step, stages, resumed = 0 }: Run, entries: readonly Logged[]): Traces {
  const traces: Traces = { sent: false, stopped: false, lost: false, turns: new Map(), missing: step.bots }
  const called = new Set<BotId>()
  const counted = new Set<string>()
  for (const entry of entries) {
    const { sent, missing } = traces
    if (entry.kind === 'user') {
      traces.sent ||= entry.id === step.id
      if (entry.id === step.id || (sent && entry.steer)) for (const bot of entry.to) called.add(bot)
    } else if (entry.kind === 'retry' && sent) called.add(entry.bot)
    else if (entry.kind === 'started' && called.delete(entry.bot)) counted.add(entry.id)
    else if (entry.kind === 'turn' && counted.has(entry.id) && missing.includes(entry.bot)) {
      traces.turns.set(entry.bot, entry)
      if (entry.outcome === 'replied' && entry.text.trim()) traces.missing = missing.filter((bot) => bot !== entry.bot)
    } else if (entry.kind === 'stop' && entry.seq > resumed) {
      for (const bot of entry.waiting) called.delete(bot)
      // While the run waits for sign-off, a Stop is meant for some other conversation.
      traces.stopped ||= entry.bot ? missing.includes(entry.bot) : missing.length > 0 || !stages[step.stage]?.signOff
    } else if (entry.kind === 'topic') traces.lost ||= sent || step.stage > 0
  }
  return traces
}

interface RoomFacts {
  /** Members are at work, or wait at one of the room's limits. */
  busy: boolean
  tokens: number
  budget?: number
}

export function statusOf(run: Run, traces: Traces, { busy, tokens, budget = Infinity }: RoomFacts): Status {
  if (run.state === 'done') return 'done'
  if (traces.lost) return 'lost'
  if (run.state === 'stopped' || traces.stopped) return 'stopped'
  if (traces.missing.length === 0) return run.stages[run.step.stage]?.signOff ? 'sign-off' : 'finished'
  if (busy) return 'working'
  if (traces.sent) return 'failed'
  return tokens - run.tokensBefore >= budget ? 'budget' : 'due'
}

/** The first stage carries the task. The others only recall it: their members have that message among the unread. */
export function stageText({ name, task, stages }: Pick<Run, 'name' | 'task' | 'stages'>, at: number): string {
  const stage = stages[at] as Stage
  return [
    `**${name}, stage ${at + 1} of ${stages.length}: ${stage.name}**`,
    stage.instruction,
    task && `Task: ${at === 0 ? task : clip(task.split('\n', 1)[0] ?? '', 500)}`,
  ]
    .filter(Boolean)
    .join('\n\n')
}
