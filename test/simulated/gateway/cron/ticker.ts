import type { Backend } from '../backend'
import { dueAt } from './jobs'

const TICK_MS = 60_000
const LONGEST_TIMER_MS = 2 ** 31 - 1

/** Checks jobs at start and every minute. It holds a timer only while a job is scheduled. */
export class Ticker {
  private readonly startedAt = Date.now()
  private lastTick = -1
  private cancel?: () => void

  constructor(private readonly backend: Backend) {}

  private get profiles() {
    const { hermes, profile } = this.backend
    return hermes.kind.traits.ticksEveryProfile ? [...hermes.profiles.values()] : [profile]
  }

  arm() {
    const { backend, startedAt } = this
    this.cancel?.()
    const due = Math.max(Date.now(), Math.min(...this.profiles.flatMap(({ jobs }) => jobs.map(dueAt))))
    if (due === Infinity) return
    const tick = Math.max(this.lastTick + 1, Math.ceil((due - startedAt - 1) / TICK_MS))
    const wait = startedAt + tick * TICK_MS - Date.now()
    this.cancel = backend.after(Math.min(Math.max(0, wait), LONGEST_TIMER_MS), () => {
      this.lastTick = Math.floor((Date.now() - startedAt) / TICK_MS)
      for (const profile of this.profiles) void backend.hermes.runDueJobs(profile, backend.life.signal)
      this.arm()
    })
  }
}
