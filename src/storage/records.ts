import { logFailure } from '../core/errors'
import { type Database, keysOf, type Stamped } from './database'
import { type Format, NewerFormatError, refuseNewer, stamp, unstamp } from './format'

/** Values of one format, by id. A record from a newer Muster is never overwritten. */
export class Records<T> {
  constructor(
    private readonly database: Database,
    private readonly format: Format<T>,
  ) {}

  /** Undefined only when there is no such record: one that cannot be read is an error, unless it is expendable. */
  get(id: string): Promise<T | undefined> {
    return this.database.use(async (db) => this.read(await db.get('records', [this.format.name, id])))
  }

  /** Every record. One that cannot be read is given as an error and harms no other. */
  all(): Promise<Map<string, T | Error>> {
    return this.database.use(async (db) => {
      const { store } = db.transaction('records')
      const range = keysOf(this.format.name)
      const [keys, rows] = await Promise.all([store.getAllKeys(range), store.getAll(range)])
      return new Map(rows.map((row, index) => [keys[index]?.[1] ?? '', unstamp(this.format, row)]))
    })
  }

  async put(id: string, value: T): Promise<void> {
    await this.write(id, () => value)
  }

  async delete(id: string): Promise<void> {
    await this.write(id, () => undefined)
  }

  clear(): Promise<void> {
    return this.database.use((db) => db.delete('records', keysOf(this.format.name)))
  }

  /** Reads and writes in one transaction, so that no other window comes between. Undefined deletes the record. */
  update<U extends T | undefined>(id: string, change: (current: T | undefined) => U): Promise<U> {
    return this.write(id, (stored) => change(this.read(stored)))
  }

  private read(stored: Stamped | undefined): T | undefined {
    const value = stored && unstamp(this.format, stored)
    if (!(value instanceof Error)) return value
    if (!this.format.expendable || value instanceof NewerFormatError) throw value
    return logFailure('Starting a record afresh')(value)
  }

  private write<U extends T | undefined>(id: string, change: (stored: Stamped | undefined) => U): Promise<U> {
    return this.database.use(async (db) => {
      const key: [string, string] = [this.format.name, id]
      const { store, done } = db.transaction('records', 'readwrite')
      const work = async (): Promise<U> => {
        const stored = await store.get(key)
        refuseNewer(this.format, stored)
        const value = change(stored)
        await (value === undefined ? store.delete(key) : store.put(stamp(this.format, value), key))
        return value
      }
      const [value] = await Promise.all([work(), done])
      return value
    })
  }
}
