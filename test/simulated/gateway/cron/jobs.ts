import { isoTime } from '../clock'
import { cut } from '../wire'
import type { Schedule } from './schedule'

/** Times are in milliseconds. */
export interface Job {
  id: string
  name: string
  prompt: string
  schedule: Schedule
  /** The run limit. */
  times: number | null
  deliver: string
  continuity: boolean
  state: 'scheduled' | 'paused' | 'completed'
  nextRunAt: number | null
  pausedAt: number | null
  runs: Run[]
}

export interface Run {
  session: string
  at: number
  endedAt?: number
  /** `unknown` for a run that was killed. */
  status: 'running' | 'unknown' | 'ok' | 'error'
  error?: string
}

export const dueAt = (job: Job) => (job.state === 'scheduled' ? (job.nextRunAt ?? Infinity) : Infinity)

const time = (ms?: number | null) => (ms ? isoTime(ms) : null)

function repeatText({ times, runs }: Job) {
  if (!times) return 'forever'
  if (runs.length) return `${runs.length}/${times}`
  return times === 1 ? 'once' : `${times} times`
}

export function jobRow(job: Job) {
  const last = job.runs.findLast((run) => run.endedAt)
  return {
    job_id: job.id,
    name: job.name,
    skill: null,
    skills: [],
    prompt_preview: cut(job.prompt, 100),
    model: null,
    provider: null,
    base_url: null,
    schedule: job.schedule.display,
    repeat: repeatText(job),
    deliver: job.deliver,
    next_run_at: time(job.nextRunAt),
    last_run_at: time(last?.endedAt),
    last_status: last?.status ?? null,
    last_delivery_error: null,
    last_fire_error: null,
    enabled: job.state === 'scheduled',
    state: job.state,
    paused_at: time(job.pausedAt),
    paused_reason: null,
    continuity: job.continuity || undefined,
  }
}
