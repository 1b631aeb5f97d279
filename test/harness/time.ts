import { vi } from 'vitest'

/** IndexedDB's stand-in runs on `setImmediate`, which stays real. */
export function useFakeClock(now = Date.UTC(2027, 0, 2, 9)) {
  vi.useFakeTimers({ now, toFake: ['setTimeout', 'clearTimeout', 'setInterval', 'clearInterval', 'Date'] })
}

const nextTask = () => new Promise((resolve) => setImmediate(resolve))

async function step(ms: number) {
  await vi.advanceTimersByTimeAsync(ms)
  for (let task = 0; task < 4; task++) await nextTask()
}

/** Steps start fine, so that quick things take little fake time, and grow, so that long waits take little real time. */
const stepAt = (elapsed: number) => Math.max(1, Math.min(500, Math.floor(elapsed / 40)))

export async function wait(ms: number) {
  for (let elapsed = 0; elapsed < ms; elapsed += stepAt(elapsed)) await step(Math.min(stepAt(elapsed), ms - elapsed))
}

/** Moves the clock on until `check` gives something truthy without throwing, and gives that. */
export async function until<T>(check: () => T, limitMs = 60_000): Promise<NonNullable<T>> {
  for (let elapsed = 0; ; elapsed += stepAt(elapsed)) {
    try {
      const value = check()
      if (value) return value
    } catch (error) {
      if (elapsed >= limitMs) throw error
    }
    if (elapsed >= limitMs) throw new Error(`Still false after ${limitMs} ms: ${check}`)
    await step(stepAt(elapsed))
  }
}

/** Moves the clock on until `work` settles. A bare `await` would hang, because the simulation runs on timers. */
export async function done<T>(work: Promise<T>, limitMs?: number): Promise<T> {
  let settled = false
  const mark = () => (settled = true)
  work.then(mark, mark)
  await until(() => settled, limitMs)
  return work
}
