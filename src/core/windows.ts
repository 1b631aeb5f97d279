import type { Dispose } from './lifetime'

/** How Desktop's windows, which share one storage, keep out of each other's way. */
export interface Windows {
  /** Waits until no other task, in any window, holds `name`. It is let go when the task ends or its window does. */
  exclusively<T>(name: string, task: () => Promise<T>): Promise<T>
  /** Reaches the other windows, never this one. */
  tell(topic: string, message?: unknown): void
  hear<T>(topic: string, listener: (message: T) => void): Dispose
}

interface Envelope {
  topic: string
  message: unknown
}

export function createWindows(locks: LockManager, channel: BroadcastChannel): Windows & { dispose: Dispose } {
  const unloaded = new AbortController()
  const held = new Set<Dispose>()
  return {
    exclusively: (name, task) =>
      new Promise((resolve, reject) => {
        const hold = (): Promise<void> =>
          new Promise((release) => {
            const letGo = (): void => {
              held.delete(letGo)
              release()
            }
            held.add(letGo)
            task().finally(letGo).then(resolve, reject)
          })
        // Unloading abandons the wait: the caller has gone with the plugin.
        locks
          .request(`muster:${name}`, { signal: unloaded.signal }, hold)
          .catch((error: unknown) => unloaded.signal.aborted || reject(error))
      }),
    tell(topic, message) {
      if (!unloaded.signal.aborted) channel.postMessage({ topic, message } satisfies Envelope)
    },
    hear<T>(topic: string, listener: (message: T) => void) {
      const receive = ({ data }: MessageEvent<Envelope>): void => {
        if (data.topic === topic) listener(data.message as T)
      }
      channel.addEventListener('message', receive)
      return () => channel.removeEventListener('message', receive)
    },
    dispose() {
      unloaded.abort()
      for (const letGo of held) letGo()
      channel.close()
    },
  }
}
