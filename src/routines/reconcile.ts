import { logFailure } from '../core/errors'
import { clip } from '../core/text'
import type { Cron } from '../gateway/cron/cron'
import type { Job } from '../gateway/cron/job'
import { listHistory, listRuns, readRun } from '../gateway/cron/runs'
import { dueAt, type Entry, type Result } from './routine'

export interface Finished {
  entry: Entry
  result: Result
  /** The whole reply. */
  reply: string
}

interface Context {
  cron: Cron
  /** False on a first listing, whose past runs are no news. */
  known: boolean
  probe: boolean
  now: number
  /** The conversation that the user is looking at. */
  onScreen?: string
}

const CUT_OFF = 'The run was cut off before it ended. Hermes does not try it again.'
/** How long a run that Muster has started may take to appear among the job's attempts. */
const START_MS = 60_000

/** Brings the remembered jobs up to date with a fresh list, and finds the runs that have ended since. */
export async function reconcile(before: readonly Entry[], jobs: Job[], context: Context) {
  const { now, known, probe } = context
  const entries: Entry[] = []
  const finished: Finished[] = []
  const remembered = new Map(before.map((entry) => [entry.id, entry]))
  const isOpen = (entry: Entry): boolean => Boolean(entry.running) || dueAt(entry) <= now

  for (const job of jobs) {
    const old = remembered.get(job.id)
    remembered.delete(job.id)
    const entry: Entry = { ...old, ...job }
    entries.push(entry)
    if (job.last > (old?.last ?? 0)) {
      entry.running = undefined
      if (known) finished.push(await finish(entry, context))
      // Hermes keeps the cause of an old failure out of the list.
      else if (job.failure) await finish(entry, context)
    } else if (old && isOpen(old)) {
      // A job moves on to its next time, if it has one, as its run begins.
      const moved = (job.next || Infinity) > old.next && job.state === 'active' && job.schedule === old.schedule
      if (moved && dueAt(old) <= now) entry.running ??= old.next
      if (probe && isOpen(entry) && (await wasCutOff(entry, context))) finished.push(await finish(entry, context, true))
    }
  }
  // Older gateways delete a job as its last run ends.
  for (const gone of [...remembered.values()].filter(isOpen)) {
    const [run] = await listRuns(context.cron, gone.id, 1)
    if (!run || run.at <= gone.last || run.outcome === 'running') continue
    const failure = run.outcome === 'failed' ? run.error || 'It failed.' : ''
    const entry: Entry = { ...gone, state: 'finished', next: 0, last: now, failure, running: undefined }
    finished.push(await finish(entry, context, run.outcome === 'interrupted'))
    entries.push(entry)
  }
  entries.push(...[...remembered.values()].filter((gone) => gone.result?.seen === false && !isOpen(gone)).map(ended))
  return { entries, finished }
}

/** A job that is gone stays on show until its last result has been seen. */
const ended = (entry: Entry): Entry => ({ ...entry, state: 'finished', next: 0 })

/** Also settles whether the job is running, which the list does not say. */
async function wasCutOff(entry: Entry, { cron, now }: Context): Promise<boolean> {
  const since = entry.running ?? entry.next
  const [run] = await listRuns(cron, entry.id, 1)
  const outcome =
    run && run.at >= since - START_MS && run.at > Math.max(entry.last, entry.result?.at ?? 0) && run.outcome
  if (outcome === 'running') entry.running = since
  else if (outcome || now - since > START_MS) entry.running = undefined
  return outcome === 'interrupted'
}

/** Gives the entry its result. The list has said how the run ended, so a failure to learn more loses only detail. */
async function finish(entry: Entry, { cron, now, onScreen }: Context, cutOff = false): Promise<Finished> {
  const outcome = cutOff ? 'interrupted' : entry.failure ? 'failed' : 'ok'
  const result: Result = { at: cutOff ? now : entry.last, outcome, text: cutOff ? CUT_OFF : entry.failure, seen: false }
  let reply = ''
  const learn = async (): Promise<void> => {
    // The next run may have begun already.
    const run = (await listHistory(cron, entry.id, 2)).find(({ at }) => at <= result.at)
    if (outcome === 'failed' && run?.error) result.text = run.error
    result.chat = run?.chat
    if (outcome === 'ok' && result.chat) reply = (await readRun(cron, result.chat, result.chat === onScreen)).reply
  }
  await learn().catch(logFailure(`Could not read the last run of ${entry.name}`))
  // Hermes tells a routine that has nothing to report to answer with this.
  if (reply.trim() === '[SILENT]') Object.assign(result, { seen: true, text: 'Nothing to report.' })
  result.text = clip(result.text || reply, 400)
  entry.result = result
  if (outcome !== 'ok') entry.alarm = result
  return { entry, result, reply: result.seen ? '' : reply }
}
