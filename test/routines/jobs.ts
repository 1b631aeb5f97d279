import type { SimulatedHermes } from '../simulated/gateway'
import type { Job } from '../simulated/gateway/cron/jobs'
import { ACTIONS } from '../simulated/gateway/methods/cron'

export const MINUTE = 60_000
export const UNSAFE_PROMPT = 'You are running the scheduled routine "x" for agent ada.'

export const every = (minutes: number) => ({ kind: 'interval', minutes }) as const
export const inMinutes = (minutes: number) => ({ kind: 'once', at: new Date(Date.now() + minutes * MINUTE) }) as const

/** A daily job that was not made in Muster. */
export function addJob(hermes: SimulatedHermes, bot: string, fields: Partial<Job>) {
  const profile = hermes.profile(bot)
  ACTIONS.add!(profile, { name: 'chore', schedule: 'every 1d', prompt: 'Do the chore' }, hermes)
  return Object.assign(profile.jobs.at(-1)!, fields)
}
