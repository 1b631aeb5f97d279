import * as v from 'valibot'
import { extra, text } from '../rpc'

/** A cron job. Times are in milliseconds, and zero when there is none. */
export const JobSchema = v.object({
  id: v.string(),
  name: v.string(),
  /** As Hermes shows it: cron, `every 30m` or `once at …`. */
  schedule: v.string(),
  /** The prompt, or its beginning if `cut`. Where only the CLI lists jobs, that is nothing. */
  preview: v.string(),
  cut: v.boolean(),
  state: v.picklist(['active', 'paused', 'finished']),
  next: v.number(),
  /** Minutes by which the server's clocks are ahead of UTC. */
  offset: v.optional(v.number()),
  /** When the last run ended. */
  last: v.number(),
  /** Why the last run failed, or only that it did. Empty after a success. */
  failure: v.string(),
  /** Zero for no limit. */
  limit: v.number(),
  done: v.number(),
  continuity: v.boolean(),
})
export type Job = v.InferOutput<typeof JobSchema>

const PREVIEW_LENGTH = 100

export const timeOf = (iso: string): number => Date.parse(iso) || 0

export const Row = v.pipe(
  v.object({
    job_id: v.string(),
    name: text,
    schedule: text,
    prompt_preview: v.nullish(v.string()),
    repeat: text,
    state: text,
    enabled: extra(v.boolean()),
    next_run_at: text,
    last_run_at: text,
    last_status: text,
    last_error: extra(v.string()),
    last_delivery_error: extra(v.string()),
    continuity: extra(v.boolean()),
  }),
  v.transform((row): Job => {
    const letters = [...(row.prompt_preview ?? '')]
    const [, done = 0, limit = row.repeat === 'once' ? 1 : 0] = /^(?:(\d+)\/)?(\d+)/.exec(row.repeat) ?? []
    const [, sign, hours, minutes] = /([+-])(\d\d):(\d\d)$/.exec(row.next_run_at || row.last_run_at) ?? []
    const failed = !/^(|ok|delivery_queued)$/.test(row.last_status)
    return {
      id: row.job_id,
      name: row.name,
      schedule: row.schedule,
      preview: letters.slice(0, PREVIEW_LENGTH).join(''),
      cut: typeof row.prompt_preview !== 'string' || letters.length > PREVIEW_LENGTH,
      state:
        row.state === 'completed' ? 'finished' : row.state === 'paused' || row.enabled === false ? 'paused' : 'active',
      next: timeOf(row.next_run_at),
      // A single run keeps the offset that it was sent with.
      offset:
        sign && !row.schedule.startsWith('once')
          ? Number(`${sign}1`) * (Number(hours) * 60 + Number(minutes)) + 0
          : undefined,
      last: timeOf(row.last_run_at),
      failure: failed ? row.last_error || row.last_delivery_error || `Hermes reports: ${row.last_status}` : '',
      limit: Number(limit),
      done: Number(done),
      continuity: row.continuity ?? false,
    }
  }),
)

/** `hermes cron list --all` prints each job as its id and state, then indented `Label: value` lines. */
export function jobsIn(listing: string): Job[] {
  const blocks = [...listing.matchAll(/^ {2}(\S+) \[(\w+)\]\r?\n((?:(?! {2}\S+ \[\w+\]\r?$).*\r?\n?)*)/gm)]
  if (!blocks.length && !listing.includes('No scheduled jobs')) {
    throw new Error('Hermes listed its cron jobs in a form that Muster does not know.')
  }
  return blocks.map(([, id, state, lines = '']) => {
    const field = (label: string): string => new RegExp(`^ {4}${label}: +(.*)`, 'm').exec(lines)?.[1] ?? ''
    const [, at, status, error] = /^(\S+) +(\w+)(?:: (.*))?/.exec(field('Last run')) ?? []
    return v.parse(Row, {
      job_id: id,
      name: field('Name'),
      schedule: field('Schedule'),
      repeat: field('Repeat'),
      state,
      enabled: state === 'active',
      next_run_at: field('Next run'),
      last_run_at: at,
      last_status: status,
      last_error: error,
    })
  })
}
