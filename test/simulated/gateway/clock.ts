/** Hermes reports times as float seconds. */
export const seconds = () => Date.now() / 1000

/** `20270102_090404`, as in stored ids. Simulated machines keep UTC. */
export const stamp = () => new Date().toISOString().slice(0, 19).replace(/[-:]/g, '').replace('T', '_')

export const isoTime = (ms: number) => new Date(ms).toISOString().replace(/(\.000)?Z$/, '+00:00')

/** Settles with `work`, or rejects as soon as `signal` aborts. */
export function until<T>(work: T | Promise<T>, signal: AbortSignal): Promise<T> {
  return new Promise((resolve, reject) => {
    const abort = () => reject(signal.reason)
    if (signal.aborted) abort()
    signal.addEventListener('abort', abort)
    void Promise.resolve(work)
      .then(resolve, reject)
      .finally(() => signal.removeEventListener('abort', abort))
  })
}

export async function sleep(ms: number, signal?: AbortSignal) {
  let timer: ReturnType<typeof setTimeout> | undefined
  const elapsed = new Promise((resolve) => {
    timer = setTimeout(resolve, ms)
  })
  try {
    await (signal ? until(elapsed, signal) : elapsed)
  } finally {
    clearTimeout(timer)
  }
}

/** How long things take. The waits that Hermes itself chooses have their real lengths. */
export const defaultTiming = {
  /** One way, for each frame. */
  latencyMs: 0,
  /** From `message.complete` to the `session.info` that frees the session. */
  settleMs: 10,
  /** Between the three tries after a 429 or a 5xx. */
  retryMs: 3500,
  /** Between the four tries after an empty reply. */
  emptyRetryMs: 16_000,
  orphanMs: 20_000,
}

export type Timing = typeof defaultTiming
