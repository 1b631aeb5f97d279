import * as v from 'valibot'
import type { BotId } from '../bots/bot'
import { JobSchema } from '../gateway/cron/job'
import type { Format } from '../storage/format'
import { readCron, type Schedule } from './cron'
import { describeSchedule } from './words'

const ResultSchema = v.object({
  at: v.number(),
  outcome: v.picklist(['ok', 'failed', 'interrupted']),
  /** The beginning of the reply, or the cause of the failure. */
  text: v.string(),
  /** The run's conversation. */
  chat: v.optional(v.string()),
  seen: v.boolean(),
})
export type Result = v.InferOutput<typeof ResultSchema>

/** A job as last listed, with what only Muster knows of it. */
const EntrySchema = v.object({
  ...JobSchema.entries,
  /** Made or resumed in Muster on this computer, so its bot is woken for it without asking. */
  own: v.optional(v.boolean()),
  /** The whole prompt, as last saved here. */
  prompt: v.optional(v.string()),
  /** The room that it reports into. */
  room: v.optional(v.string()),
  /** Since when a run has been under way. */
  running: v.optional(v.number()),
  result: v.optional(ResultSchema),
  /** The last failure, until it has been seen. A later success does not hide it. */
  alarm: v.optional(ResultSchema),
})
export type Entry = v.InferOutput<typeof EntrySchema>

const LedgerSchema = v.object({ checked: v.number(), entries: v.array(EntrySchema) })
/** One profile's jobs. Its key is that bot's id. */
export type Ledger = v.InferOutput<typeof LedgerSchema>
export const LEDGER_FORMAT: Format<Ledger> = { name: 'routine list', version: 1, schema: LedgerSchema }

const SettingsSchema = v.object({
  /** Whether to wake bots for jobs that were made elsewhere. Absent until the user has been asked. */
  wakeOthers: v.optional(v.boolean()),
  paneHidden: v.optional(v.boolean()),
})
export type Settings = v.InferOutput<typeof SettingsSchema>
export const SETTINGS_FORMAT: Format<Settings> = { name: 'routine settings', version: 1, schema: SettingsSchema }

export interface Routine extends Entry {
  /** Unique among all routines, which a job's id need not be. */
  key: string
  /** The name without its `[bot:…]` tag. */
  title: string
  bot: BotId
  /** The profile that holds and runs the job. Bot Mode can keep one bot's routine in another's. */
  store: BotId
}

export type Status = 'running' | 'paused' | 'overdue' | 'failing' | 'interrupted' | 'finished' | 'scheduled'

const TAG = /^\[bot:([\w-]+)\]\s*/i
/** A backend looks once a minute, and takes a moment to start. */
const OVERDUE_MS = 120_000
const DAY_MS = 86_400_000

export const tagOf = ({ name }: Entry): string | undefined => TAG.exec(name)?.[1]?.toLowerCase()
export const titleOf = ({ name, id }: Entry): string => name.replace(TAG, '') || id

/** The whole prompt, unless the list shows that it has been changed elsewhere. */
export function promptOf({ cut, preview, prompt }: Entry): string | undefined {
  if (!cut) return preview
  return prompt?.startsWith(preview) ? prompt : undefined
}

/** An early Bot Mode put the routine's text, unquoted, into a shell command. A prompt that is unknown may be one. */
export function mayBeUnsafe(entry: Entry): boolean {
  const start = promptOf(entry) ?? entry.preview
  return Boolean(tagOf(entry)) && (start.startsWith('You are running the scheduled routine "') || (entry.cut && !start))
}

/** A single run that was cut off stays listed as due, but Hermes never tries it again. */
export function dueAt({ state, next, result }: Entry): number {
  const spent = result?.outcome === 'interrupted' && result.at >= next
  return state === 'active' && next && !spent ? next : Number.POSITIVE_INFINITY
}

export function statusOf(entry: Entry, now: number): Status {
  if (entry.running) return 'running'
  if (entry.state === 'paused') return 'paused'
  if (now - dueAt(entry) > OVERDUE_MS) return 'overdue'
  if (entry.result?.outcome === 'interrupted') return 'interrupted'
  if (entry.failure) return 'failing'
  return entry.state === 'finished' ? 'finished' : 'scheduled'
}

/** Undefined for a schedule that Muster cannot read, and for a single run that is over. */
export function scheduleOf({ schedule, next, state }: Entry): Schedule | undefined {
  const minutes = Number(/^every (\d+)m$/.exec(schedule)?.[1])
  if (minutes) return { kind: 'interval', minutes }
  if (schedule.startsWith('once')) {
    // Hermes leaves `next` as it was when a paused job gets a new time. The shown time has no zone, so it is second best.
    const shown = new Date(schedule.slice(8).replace(' ', 'T'))
    const stale = state === 'paused' && Math.abs(shown.getTime() - next) > DAY_MS
    return next ? { kind: 'once', at: stale ? shown : new Date(next) } : undefined
  }
  return readCron(schedule) && { kind: 'cron', expression: schedule }
}

export function describeRoutine(entry: Entry): string {
  // While it waits, the row gives the time as its next run.
  if (entry.schedule.startsWith('once') && entry.state !== 'paused') return 'Once'
  const schedule = scheduleOf(entry)
  return schedule ? describeSchedule(schedule) : entry.schedule
}
