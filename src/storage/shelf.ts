import { signal } from '@preact/signals'
import { messageOf } from '../core/errors'
import type { Format } from './format'
import { Records } from './records'
import type { Storage } from './stored-value'

/** A few records of one format as a signal, the same in every window. One that is damaged harms no other. */
export class Shelf<T> {
  readonly all = signal<ReadonlyMap<string, T | Error>>(new Map())
  /** Why none could be read. */
  readonly problem = signal<string | undefined>(undefined)
  readonly records: Records<T>

  constructor(
    private readonly storage: Storage,
    private readonly format: Format<T>,
  ) {
    this.records = new Records(storage.database, format)
    storage.lifetime.add(storage.windows.hear(format.name, () => void this.load()))
    void this.load()
  }

  /** The records that can be read. */
  list(): [id: string, value: T][] {
    return [...this.all.value].flatMap(([id, value]) => (value instanceof Error ? [] : [[id, value]]))
  }

  /** Without `value`, it deletes the record. */
  async set(id: string, value?: T): Promise<void> {
    await (value === undefined ? this.records.delete(id) : this.records.put(id, value))
    this.storage.windows.tell(this.format.name)
    await this.load()
  }

  private async load(): Promise<void> {
    try {
      this.all.value = await this.records.all()
      this.problem.value = undefined
    } catch (error) {
      this.problem.value = messageOf(error)
    }
  }
}
