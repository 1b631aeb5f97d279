import { type DBSchema, type IDBPDatabase, openDB } from 'idb'
import { messageOf } from '../core/errors'

/** Everything stored is wrapped with the number of its format. */
export interface Stamped {
  format: number
  value: unknown
}

export interface Tables extends DBSchema {
  records: { key: [kind: string, id: string]; value: Stamped }
  log: { key: [log: string, seq: number]; value: Stamped }
}

const LAYOUT = 1

export class Database {
  private opened: Promise<IDBPDatabase<Tables>> | undefined
  private closed = false

  constructor(private readonly name = 'muster') {}

  /** Runs `task` on the database. A failure says that storage was the cause; opening is tried again next time. */
  async use<T>(task: (database: IDBPDatabase<Tables>) => Promise<T>): Promise<T> {
    if (this.closed) throw new Error('Muster has been unloaded.')
    try {
      return await task(await this.open())
    } catch (error) {
      throw error instanceof DOMException ? new Error(explain(error), { cause: error }) : error
    }
  }

  dispose(): void {
    this.closed = true
    this.release()
  }

  private async open(): Promise<IDBPDatabase<Tables>> {
    this.opened ??= openDB<Tables>(this.name, LAYOUT, {
      upgrade(database) {
        database.createObjectStore('records')
        database.createObjectStore('log')
      },
      blocking: () => this.release(),
      terminated: () => this.release(),
    })
    return this.opened.catch((error: unknown) => {
      this.opened = undefined
      throw error
    })
  }

  private release(): void {
    // A failure to open has already reached whoever asked for the database.
    void Promise.allSettled([this.opened?.then((database) => database.close())])
    this.opened = undefined
  }
}

function explain(error: DOMException): string {
  if (error.name === 'QuotaExceededError')
    return 'Storage on this computer is full. Free some disk space and try again.'
  if (error.name === 'VersionError') return 'This data was saved by a newer Muster. Update Muster to open it.'
  return `Storage on this computer is unavailable: ${messageOf(error)}`
}

/** Every key that starts with `first`: an array sorts after all numbers and strings. */
export function keysOf(first: string): IDBKeyRange {
  return IDBKeyRange.bound([first], [first, []])
}
