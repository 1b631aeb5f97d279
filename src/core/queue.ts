/** Runs tasks one at a time for each key. A failure reaches its own caller only. */
export class KeyedQueue {
  private readonly tails = new Map<string, Promise<unknown>>()

  run<T>(key: string, task: () => Promise<T>): Promise<T> {
    const result = (this.tails.get(key) ?? Promise.resolve()).then(task)
    const forget = (): void => {
      if (this.tails.get(key) === tail) this.tails.delete(key)
    }
    const tail = result.then(forget, forget)
    this.tails.set(key, tail)
    return result
  }
}

/** Callers that ask for the same key while its task runs share that one run. */
export class SharedRuns<T> {
  private readonly running = new Map<string, Promise<T>>()

  run(key: string, task: () => Promise<T>): Promise<T> {
    const run = this.running.get(key) ?? task().finally(() => this.running.delete(key))
    this.running.set(key, run)
    return run
  }
}

/** One run at a time. Each caller gets the result of a run that began after its call; those who wait share one. */
export function freshRuns<T>(task: () => Promise<T>): () => Promise<T> {
  const queue = new KeyedQueue()
  let next: Promise<T> | undefined
  return () => {
    next ??= queue.run('', () => {
      next = undefined
      return task()
    })
    return next
  }
}
