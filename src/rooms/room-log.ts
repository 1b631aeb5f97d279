import { batch, computed, signal } from '@preact/signals'
import { messageOf } from '../core/errors'
import { Emitter, type Lifetime } from '../core/lifetime'
import { KeyedQueue } from '../core/queue'
import type { Services } from '../host/services'
import { Journal, type JournalFormat } from '../storage/journal'
import { type Entry, EntrySchema, type Logged } from './engine/entries'
import { fold } from './engine/fold'
import { EMPTY_ROOM, type RoomState, StateSchema } from './engine/state'

export const LOG_FORMAT: JournalFormat<Entry, RoomState> = {
  entry: { name: 'room message', version: 1, schema: EntrySchema },
  state: { name: 'room state', version: 1, schema: StateSchema },
  empty: EMPTY_ROOM,
  fold,
  unreadable: (error) => ({ kind: 'note', at: 0, text: error.message }),
}

/** About thirty messages: a turn takes three entries. */
const PAGE = 90
/** Few enough to check without dropping a frame. */
const CHUNK = 1000

/** One room's log, the same in every window. Nothing is shown before it is stored, and nothing is ever trimmed. */
export class RoomLog {
  private readonly stored = signal(EMPTY_ROOM)
  /** Who is at work in a room that a gateway runs. It is never stored. */
  readonly reported = signal<Partial<RoomState> | undefined>(undefined)
  readonly state = computed((): RoomState => {
    const reported = this.reported.value
    return reported ? { ...this.stored.value, ...reported } : this.stored.value
  })
  readonly showing = signal(false)
  /** An unbroken run of entries that ends with the newest. It is empty until `showEarlier` is first called. */
  readonly entries = signal<readonly Logged[]>([])
  /** Why the log cannot be read. */
  readonly problem = signal<string | undefined>(undefined)
  /** Entries that this window has just stored. */
  readonly appended = new Emitter<Logged>()
  readonly loaded: Promise<void>
  readonly journal: Journal<Entry, RoomState>
  private readonly queue = new KeyedQueue()

  constructor(
    private readonly id: string,
    private readonly services: Services,
    lifetime: Lifetime,
  ) {
    this.journal = new Journal(services.database, LOG_FORMAT, id)
    this.loaded = this.reload()
    lifetime.add(services.windows.hear(`log ${id}`, () => void this.reload()))
  }

  /** `decide` sees the stored state, with no other window able to come between. `history` is news to nobody. */
  append(decide: (state: RoomState, at: number) => Entry[], history = false): Promise<RoomState> {
    return this.queue.run('', async () => {
      const { state, added } = await this.journal.append((stored) => decide(stored, this.services.clock.now()))
      if (added.length > 0) this.services.windows.tell(`log ${this.id}`)
      await this.show(state, added)
      if (!history) for (const entry of added) this.appended.emit(entry)
      return state
    })
  }

  /** The entries after `after`, up to and including `upTo`. Storage is spared when they are all on show. */
  async read(after: number, upTo: number): Promise<Logged[]> {
    const shown = this.entries.peek().filter(({ seq }) => seq > after && seq <= upTo)
    return shown.length === upTo - after ? shown : this.journal.read(after, upTo)
  }

  /** Every entry after `after`, read a part at a time, so that a long log does not hold up the window. */
  async readAll(after = 0): Promise<Logged[]> {
    const { seq } = await this.journal.state()
    const entries: Logged[] = []
    for (let at = after; at < seq; at += CHUNK) entries.push(...(await this.journal.read(at, at + CHUNK)))
    return entries
  }

  /** Shows one more page. */
  showEarlier(): Promise<void> {
    return this.reading(async () => {
      const shown = this.entries.peek()
      const before = (shown[0]?.seq ?? this.state.peek().seq + 1) - 1
      const earlier = await this.journal.read(before - PAGE, before)
      this.showing.value = true
      this.entries.value = [...earlier, ...shown]
    })
  }

  /** Frees the entries up to `seq`, which a reader at the end has left far behind. */
  forgetUpTo(seq: number): void {
    const entries = this.entries.peek()
    if (seq >= (entries[0]?.seq ?? Infinity)) this.entries.value = entries.filter((entry) => entry.seq > seq)
  }

  /** Frees what was shown, for a room whose tab has closed. */
  hide(): void {
    void this.reading(async () => {
      this.showing.value = false
      this.entries.value = []
    })
  }

  /** After whatever is still being written. */
  erase(): Promise<void> {
    return this.queue.run('', () => this.journal.erase())
  }

  /** Never rejects: a failure becomes `problem`. */
  reload(): Promise<void> {
    return this.reading(async () => this.show(await this.journal.state(), []))
  }

  private reading(task: () => Promise<void>): Promise<void> {
    return this.queue.run('', task).then(
      () => void (this.problem.value = undefined),
      (error: unknown) => void (this.problem.value = messageOf(error)),
    )
  }

  private async show(state: RoomState, added: Logged[]): Promise<void> {
    const { seq } = this.state.peek()
    if (state.seq === seq) return
    const missed = this.showing.peek() ? await this.journal.read(seq, state.seq - added.length) : []
    batch(() => {
      this.stored.value = state
      if (this.showing.peek()) this.entries.value = [...this.entries.peek(), ...missed, ...added]
    })
  }
}
