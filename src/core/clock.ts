import { untracked } from '@preact/signals'
import type { Dispose } from './lifetime'

export interface Clock {
  now(): number
  /** Runs `task` once after `ms`. The result cancels it. */
  after(ms: number, task: () => void): Dispose
}

/** The real clock. Disposing it cancels every timer and refuses new ones, so that none outlives the plugin. */
export function createClock(): Clock & { dispose: Dispose } {
  const timers = new Set<ReturnType<typeof setTimeout>>()
  let disposed = false
  return {
    now: () => Date.now(),
    after(ms, task) {
      if (disposed) return () => {}
      const cancel = (): void => {
        timers.delete(timer)
        clearTimeout(timer)
      }
      const timer = setTimeout(() => {
        cancel()
        task()
      }, ms)
      timers.add(timer)
      return cancel
    },
    dispose() {
      disposed = true
      for (const timer of timers) clearTimeout(timer)
      timers.clear()
    },
  }
}

export function sleep(clock: Clock, ms: number): Promise<void> {
  return new Promise((resolve) => clock.after(ms, resolve))
}

/** Runs `task` now, and again after as many milliseconds as it gives, until the result is called. */
export function repeat(clock: Clock, task: () => number): Dispose {
  let cancel: Dispose | undefined
  let ended = false
  const run = (): void => {
    const ms = task()
    if (!ended) cancel = clock.after(ms, run)
  }
  untracked(run)
  return () => {
    ended = true
    cancel?.()
  }
}

/** Lets one async loop wait for a ring or a time-out. A ring that nobody was waiting for ends the next wait. */
export class Bell {
  private rung = false
  private wake: (() => void) | undefined

  constructor(private readonly clock: Clock) {}

  readonly ring = (): void => {
    this.rung = true
    this.wake?.()
  }

  async wait(ms: number): Promise<void> {
    if (!this.rung) {
      let cancel: Dispose = () => {}
      await new Promise<void>((resolve) => {
        cancel = this.clock.after(ms, resolve)
        this.wake = resolve
      })
      cancel()
    }
    this.rung = false
    this.wake = undefined
  }
}
