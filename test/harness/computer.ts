import 'fake-indexeddb/auto'
import { Database } from '../../src/storage/database'

let computers = 0

/** What the windows of one Desktop share: storage, locks and a channel. */
export class Computer {
  readonly databaseName = `muster-${++computers}`
  /** While set, every use of IndexedDB fails with it. */
  storageFault: DOMException | undefined
  private readonly held = new Map<string, Promise<unknown>>()
  private readonly channels = new Set<EventTarget>()

  platform() {
    return { database: this.database(), locks: this.locks() as any, channel: this.channel() as any }
  }

  database() {
    const database = new Database(this.databaseName)
    const use = database.use.bind(database)
    database.use = (task) => use((db) => (this.storageFault ? Promise.reject(this.storageFault) : task(db)))
    return database
  }

  private locks() {
    const request = (name: string, { signal }: { signal: AbortSignal }, hold: () => Promise<void>) => {
      const turn = (this.held.get(name) ?? Promise.resolve()).then(() => (signal.aborted ? undefined : hold()))
      this.held.set(name, turn)
      return turn
    }
    return { request }
  }

  private channel() {
    const channel = new EventTarget()
    this.channels.add(channel)
    const postMessage = (message: unknown) => {
      const data = structuredClone(message)
      for (const other of this.channels) {
        if (other !== channel) queueMicrotask(() => other.dispatchEvent(Object.assign(new Event('message'), { data })))
      }
    }
    return Object.assign(channel, { postMessage, close: () => this.channels.delete(channel) })
  }
}
