import { isoTime } from '../clock'
import type { CliCommand, CliContext } from '../methods/cli'
import { ACTIONS, findJob } from '../methods/cron'
import { jobRow } from './jobs'
import { runJob } from './runs'
import { nextRun, parseSchedule } from './schedule'

const flagsIn = (args: string[]): Record<string, string | undefined> =>
  Object.fromEntries(args.flatMap((word) => (word.startsWith('--') ? [/^--([\w-]*)=?(.*)/s.exec(word)!.slice(1)] : [])))

/** Hermes prints the failure of a cron command, and exits 0 all the same. */
const changing =
  (verb: string, command: (args: string[], context: CliContext) => string | Promise<string>): CliCommand =>
  async (args, context) => {
    if (context.hermes.kind.name === 'older' && args.some((word) => /^--(no-)?continuity$/.test(word))) {
      return { code: 2, output: 'hermes: error: unrecognized arguments: --continuity' }
    }
    try {
      const output = await command(args, context)
      context.hermes.changed(context.profile, 'cron')
      return output
    } catch (error) {
      return `Failed to ${verb} job: ${(error as Error).message}`
    }
  }

const simple = (action: string, done: string) =>
  changing(action, ([name], { profile, hermes }) => {
    ACTIONS[action]!(profile, { name }, hermes)
    return `${done} job: ${name}`
  })

export const cronCommands: Record<string, CliCommand> = {
  'cron tick': (_, { hermes, profile, signal }) => hermes.runDueJobs(profile, signal).then(() => ''),
  'cron pause': simple('pause', 'Paused'),
  'cron resume': simple('resume', 'Resumed'),
  'cron remove': simple('remove', 'Removed'),

  'cron list': (args, { profile }) => {
    const jobs = profile.jobs.filter((job) => args.includes('--all') || job.state === 'scheduled')
    const blocks = jobs.map((job) => {
      const row = jobRow(job)
      const error = job.runs.findLast((run) => run.endedAt)?.error
      return [
        `  ${job.id} [${job.state === 'scheduled' ? 'active' : job.state}]`,
        `    Name:      ${job.name}`,
        `    Schedule:  ${row.schedule}`,
        `    Repeat:    ${job.times ? `${job.runs.length}/${job.times}` : '∞'}`,
        `    Next run:  ${row.next_run_at ?? 'None'}`,
        `    Deliver:   ${job.deliver}`,
        row.last_status ? `    Last run:  ${row.last_run_at}  ${row.last_status}${error ? `: ${error}` : ''}\n` : '',
      ].join('\n')
    })
    return jobs.length ? ['│ Scheduled Jobs │\n', ...blocks].join('\n') : 'No scheduled jobs.'
  },

  'cron create': changing('create', (args, { profile, hermes }) => {
    const [schedule, prompt] = args.slice(-2)
    const { name, repeat, continuity } = flagsIn(args.slice(0, -2))
    ACTIONS.add!(profile, { name, repeat, schedule, prompt, continuity: continuity !== undefined }, hermes)
    return `Created job: ${profile.jobs.at(-1)!.id}`
  }),

  'cron edit': changing('update', ([id = '', ...args], { profile, hermes }) => {
    const job = findJob(profile, id)
    const flags = flagsIn(args)
    if (flags.schedule) {
      job.schedule = parseSchedule(flags.schedule, hermes.kind.traits.laterCron)
      if (job.state !== 'paused') Object.assign(job, { state: 'scheduled', nextRunAt: nextRun(job.schedule) })
    }
    job.name = flags.name ?? job.name
    job.prompt = flags.prompt ?? job.prompt
    if (flags.repeat) job.times = Number(flags.repeat) || null
    job.continuity = 'continuity' in flags || (job.continuity && !('no-continuity' in flags))
    return `Updated job: ${job.id}`
  }),

  'cron run': changing('run', async ([id = ''], { profile, hermes, signal }) => {
    const job = findJob(profile, id)
    const heading = `Triggered job: ${job.name} (${job.id})`
    if (job.state !== 'scheduled') return `${heading}\n  Job is paused/disabled; resume it before running.`
    const { status } = await runJob(hermes, profile, job, signal)
    return `${heading}\n  Ran now: ${status === 'ok' ? 'succeeded' : 'failed'}.`
  }),

  'cron runs': ([id, ...args], { profile }) => {
    const runs = profile.jobs.find((job) => job.id === id)?.runs ?? []
    const lines = runs.map(({ session, status, at, error }) => {
      const word = { ok: 'completed', error: 'failed', unknown: 'unknown', running: 'running' }[status]
      return `${session}  ${word.padEnd(9)}  job=${id}  source=builtin  ${isoTime(at)}${error ? `\n    ${error}` : ''}`
    })
    const newest = lines.reverse().slice(0, Number(flagsIn(args).limit ?? 20))
    return newest.join('\n') || 'No cron execution attempts recorded.'
  },
}
