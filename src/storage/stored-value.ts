import { type ReadonlySignal, signal } from '@preact/signals'
import { messageOf } from '../core/errors'
import type { Lifetime } from '../core/lifetime'
import type { Windows } from '../core/windows'
import type { Database } from './database'
import type { Format } from './format'
import { Records } from './records'

export interface Storage {
  database: Database
  windows: Windows
  lifetime: Lifetime
}

/** One record as a signal, the same in every window. It is written first and shown second. */
export class StoredValue<T> {
  private readonly current
  readonly value: ReadonlySignal<T>
  /** Why the record could not be read or saved. `update` fails rather than overwrite one that is damaged. */
  readonly problem = signal<string | undefined>(undefined)
  readonly loaded: Promise<void>
  private readonly records: Records<T>
  private readonly topic: string

  constructor(
    private readonly storage: Storage,
    format: Format<T>,
    private readonly initial: T,
    private readonly id = '',
  ) {
    this.current = signal(initial)
    this.value = this.current
    this.records = new Records(storage.database, format)
    this.topic = `${format.name} ${id}`
    this.loaded = this.load()
    storage.lifetime.add(storage.windows.hear(this.topic, () => void this.load()))
  }

  /** `change` is given what is stored at that moment, which another window may just have written. */
  async update(change: (stored: T) => T): Promise<T> {
    const value = await this.records.update(this.id, (stored) => change(stored ?? this.initial))
    this.current.value = value
    this.problem.value = undefined
    this.storage.windows.tell(this.topic)
    return value
  }

  /** As `update`, for a change that nobody waits for: a failure becomes `problem`. */
  updateInBackground(change: (stored: T) => T): void {
    this.update(change).catch((error: unknown) => void (this.problem.value = messageOf(error)))
  }

  /** The way out of a record that cannot be read. It still refuses one from a newer Muster. */
  async reset(): Promise<void> {
    await this.records.delete(this.id)
    await this.update((initial) => initial)
  }

  private async load(): Promise<void> {
    try {
      this.current.value = (await this.records.get(this.id)) ?? this.initial
      this.problem.value = undefined
    } catch (error) {
      this.problem.value = messageOf(error)
    }
  }
}
