import type { IDBPTransaction } from 'idb'
import { type Database, keysOf, type Stamped, type Tables } from './database'
import { type Format, NewerFormatError, refuseNewer, stamp, unstamp } from './format'

/** An entry with its place in the journal, counted from 1. */
export type Numbered<Entry> = Entry & { seq: number }

export interface JournalFormat<Entry, State> {
  entry: Format<Entry>
  /** The entries folded into one small value. It is only a cache: it is rebuilt when missing, damaged or older. */
  state: Format<State>
  empty: State
  fold(state: State, entry: Numbered<Entry>): State
  /** What stands in for an entry that cannot be read. */
  unreadable(error: Error): Entry
}

type Transaction = IDBPTransaction<Tables, ['records', 'log'], 'readwrite'>

/** An append-only list with a running summary, so that neither opening nor appending reads it whole. */
export class Journal<Entry extends object, State extends { seq: number }> {
  constructor(
    private readonly database: Database,
    private readonly format: JournalFormat<Entry, State>,
    private readonly id: string,
  ) {}

  /** Appends what `decide` returns. It sees the state inside the same transaction, so no window can come between. */
  append(decide: (state: State) => Entry[]): Promise<{ state: State; added: Numbered<Entry>[] }> {
    return this.transact(async (transaction) => {
      const before = await this.stateIn(transaction)
      const entries = decide(before)
      const added = entries.map((entry, index) => ({ ...entry, seq: before.seq + index + 1 }))
      const state = added.reduce(this.format.fold, before)
      if (added.length > 0) {
        const log = transaction.objectStore('log')
        await Promise.all([
          ...entries.map((entry, index) => log.add(stamp(this.format.entry, entry), [this.id, before.seq + index + 1])),
          this.saveState(transaction, state),
          // Left alone, it would commit only once a busy window had heard that the writes succeeded.
          transaction.commit(),
        ])
      }
      return { state, added }
    })
  }

  state(): Promise<State> {
    return this.transact((transaction) => this.stateIn(transaction))
  }

  /** The entries after `after`, up to and including `upTo`. */
  read(after: number, upTo: number): Promise<Numbered<Entry>[]> {
    if (upTo <= Math.max(after, 0)) return Promise.resolve([])
    const range = IDBKeyRange.bound([this.id, after], [this.id, upTo], true)
    return this.database.use(async (db) => this.number(await db.getAll('log', range), Math.max(after, 0)))
  }

  erase(): Promise<void> {
    return this.transact(async (transaction) => {
      await transaction.objectStore('log').delete(keysOf(this.id))
      await transaction.objectStore('records').delete([this.format.state.name, this.id])
    })
  }

  private transact<T>(work: (transaction: Transaction) => Promise<T>): Promise<T> {
    return this.database.use(async (db) => {
      const transaction = db.transaction(['records', 'log'], 'readwrite')
      const [result] = await Promise.all([work(transaction), transaction.done])
      return result
    })
  }

  private async stateIn(transaction: Transaction): Promise<State> {
    const stored = await transaction.objectStore('records').get([this.format.state.name, this.id])
    refuseNewer(this.format.state, stored)
    const cached = stored?.format === this.format.state.version ? unstamp(this.format.state, stored) : undefined
    if (cached && !(cached instanceof Error)) return cached
    const rows = await transaction.objectStore('log').getAll(keysOf(this.id))
    if (rows.some((row) => row?.format > this.format.entry.version)) throw new NewerFormatError(this.format.entry.name)
    const state = this.number(rows, 0).reduce(this.format.fold, this.format.empty)
    if (rows.length > 0) await this.saveState(transaction, state)
    return state
  }

  private saveState(transaction: Transaction, state: State): Promise<unknown> {
    return transaction.objectStore('records').put(stamp(this.format.state, state), [this.format.state.name, this.id])
  }

  /** Entries are never removed one by one, so a row's place in a range gives its number. */
  private number(rows: Stamped[], after: number): Numbered<Entry>[] {
    return rows.map((row, index) => {
      const entry = unstamp(this.format.entry, row)
      return { ...(entry instanceof Error ? this.format.unreadable(entry) : entry), seq: after + index + 1 }
    })
  }
}
