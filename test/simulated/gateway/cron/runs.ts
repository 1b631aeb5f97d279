import { stamp } from '../clock'
import type { SimulatedHermes } from '../hermes'
import type { Profile } from '../profile'
import { newSession } from '../stored-sessions'
import { runHeadless } from '../turn/headless'
import { hexId } from '../wire'
import { dueAt, type Job, type Run } from './jobs'
import { nextRun } from './schedule'

const PREAMBLE = '[IMPORTANT: You are running as a scheduled cron job. DELIVERY: your final response is delivered.]'

/** The job moves on before it runs, so overlapping ticks run it once and a killed run is not retried. */
export async function runJob(hermes: SimulatedHermes, profile: Profile, job: Job, signal?: AbortSignal) {
  const [, day, month, , clock] = new Date().toUTCString().split(' ')
  const title = `${job.name.slice(0, 60).trim()} · ${month} ${day} ${clock!.slice(0, 5)}`
  // gateway/session_cron.py
  const id = hermes.kind.name === 'shared' ? `local-${hexId(32)}` : `cron_${job.id}_${stamp()}`
  const session = newSession({ id, source: 'cron', title })
  const run: Run = { session: session.id, at: Date.now(), status: 'running' }
  job.runs.push(run)
  const finished = job.schedule.kind === 'once' || job.runs.length === job.times
  job.nextRunAt = job.schedule.kind === 'once' ? null : nextRun(job.schedule)
  signal?.addEventListener('abort', () => run.endedAt || Object.assign(run, { status: 'unknown' }))
  const { status, error } = await runHeadless(hermes, profile, session, `${PREAMBLE}\n\n${job.prompt}`, signal)
  if (status === 'interrupted') run.status = 'unknown'
  else Object.assign(run, { status: error ? 'error' : 'ok', error, endedAt: Date.now() })
  if (finished) Object.assign(job, { state: 'completed', nextRunAt: null })
  hermes.changed(profile, 'cron')
  return run
}

export async function runDueJobs(hermes: SimulatedHermes, profile: Profile, signal?: AbortSignal) {
  const due = profile.jobs.filter((job) => dueAt(job) <= Date.now())
  await Promise.all(due.map((job) => runJob(hermes, profile, job, signal)))
}
