import { type Job, jobRow } from '../cron/jobs'
import { nextRun, parseSchedule } from '../cron/schedule'
import type { SimulatedHermes } from '../hermes'
import type { Profile } from '../profile'
import { hexId, type Methods, type Params, RpcError } from '../wire'
import { namedProfile } from './profiles'

export function findJob(profile: Profile, idOrName: string): Job {
  const exact = profile.jobs.find((job) => job.id === idOrName)
  const matches = exact ? [exact] : profile.jobs.filter((job) => job.name === idOrName)
  if (matches.length > 1) throw new Error(`Job name '${idOrName}' is ambiguous — matches ${matches.length} jobs.`)
  if (!matches[0]) throw new Error(`Job with ID or name '${idOrName}' not found.`)
  return matches[0]
}

type Action = (profile: Profile, params: Params, hermes: SimulatedHermes) => object

export const ACTIONS: Record<string, Action> = {
  list(profile, params) {
    const jobs = profile.jobs.filter((job) => params.include_disabled || job.state === 'scheduled').map(jobRow)
    return { count: jobs.length, jobs, scoped: params.profile || undefined }
  },

  add(profile, params, { kind: { traits } }) {
    if (!params.schedule) throw new Error('schedule is required for create')
    if (!params.prompt) throw new Error('create requires either prompt or at least one skill')
    if (/ignore\s+(\w+\s+)*(previous|all|above|prior)\s+(\w+\s+)*instructions/i.test(params.prompt)) {
      throw new Error("Blocked: prompt matches threat pattern 'prompt_injection'.")
    }
    const schedule = parseSchedule(params.schedule, traits.laterCron)
    const job: Job = {
      id: hexId(12),
      name: params.name || params.prompt.slice(0, 50),
      prompt: params.prompt,
      schedule,
      times: Number(params.repeat) || (schedule.kind === 'once' ? 1 : null),
      deliver: (traits.laterCron && params.deliver) || 'local',
      continuity: Boolean(params.continuity),
      state: 'scheduled',
      nextRunAt: nextRun(schedule),
      pausedAt: null,
      runs: [],
    }
    profile.jobs.push(job)
    const row = jobRow(job)
    const { job_id, name, repeat, deliver, next_run_at } = row
    const message = `Cron job '${name}' created.`
    return { job_id, name, schedule: row.schedule, repeat, deliver, next_run_at, job: row, message }
  },

  pause(profile, params) {
    const job = Object.assign(findJob(profile, params.name), { state: 'paused', pausedAt: Date.now() })
    return { job: jobRow(job) }
  },

  resume(profile, params) {
    const job = findJob(profile, params.name)
    return { job: jobRow(Object.assign(job, { state: 'scheduled', pausedAt: null, nextRunAt: nextRun(job.schedule) })) }
  },

  remove(profile, params) {
    const { id, name, schedule } = findJob(profile, params.name)
    profile.jobs = profile.jobs.filter((job) => job.id !== id)
    return { message: `Cron job '${name}' removed.`, removed_job: { id, name, schedule: schedule.display } }
  },
}

export const cronMethods = {
  'cron.manage': (params, { hermes, backend }) => {
    const { action = 'list' } = params
    const profile = params.profile ? namedProfile(hermes, params.profile) : backend.profile
    const act = ACTIONS[action]
    if (!act) throw new RpcError(4016, `unknown cron action: ${action}`)
    try {
      const result = act(profile, params, hermes)
      if (action !== 'list') hermes.changed(profile, 'cron')
      return { success: true, ...result }
    } catch (error) {
      return { success: false, error: (error as Error).message }
    }
  },
} satisfies Methods
