import { batch, computed, signal } from '@preact/signals'
import { freshRuns, KeyedQueue } from '../core/queue'
import type { Logged } from './engine/entries'
import type { RoomLog } from './room-log'

/** Counted in entries, of which a bot's turn takes three. */
const STEP = 48
const MOST = 5 * STEP

/** The part of a room's log that is on screen. It stays small, however long the log is and wherever the reader goes. */
export class LogWindow {
  /** Without `upTo`, the window is open at the end and takes in whatever is added. */
  private readonly range = signal<{ after: number; upTo?: number } | undefined>(undefined)
  private readonly earlier = signal<readonly Logged[]>([])
  private readonly read = signal<readonly Logged[]>([])
  private readonly moves = new KeyedQueue()
  readonly ready = computed(() => this.range.value !== undefined)
  readonly atStart = computed(() => !this.range.value?.after)
  readonly atEnd = computed(() => this.range.value?.upTo === undefined)
  readonly entries = computed(() => {
    const { after = Infinity, upTo = Infinity } = this.range.value ?? {}
    const known = [...this.earlier.value, ...this.log.entries.value]
    return known.filter(({ seq }) => seq > after && seq <= upTo).slice(-2 * MOST)
  })
  /** By message. A reaction may come any time after its message, so beyond the window the whole log is consulted. */
  readonly reactions = computed(() => {
    const given = new Map<string, string[]>()
    for (const entry of this.atEnd.value ? this.entries.value : [...this.read.value, ...this.log.entries.value]) {
      if (entry.kind !== 'reaction') continue
      const others = (given.get(entry.id) ?? []).filter((emoji) => emoji !== entry.emoji)
      given.set(entry.id, entry.on ? [...others, entry.emoji] : others)
    }
    return given
  })

  constructor(private readonly log: RoomLog) {}

  /** Every entry. Only what is new since the last call is read. */
  readonly whole = freshRuns(async () => {
    const known = this.read.peek()
    const entries = known.concat(await this.log.readAll(known.length))
    this.read.value = entries
    return entries
  })

  showNewest(): Promise<void> {
    return this.move(() => [this.log.state.peek().seq - STEP, Infinity])
  }

  showAround(seq: number): Promise<void> {
    return this.move((after, upTo) => (seq > after && seq <= upTo ? [after, upTo] : [seq - STEP, seq + STEP]))
  }

  showEarlier(): Promise<void> {
    return this.move((after, upTo) => [after - STEP, Math.min(upTo, after - STEP + MOST)])
  }

  showLater(): Promise<void> {
    return this.move((after, upTo) => [Math.max(after, upTo + STEP - MOST), upTo + STEP])
  }

  /** As the log grows, a reader who follows the end loses the top, and one who stays behind stops taking in the end. */
  trim(following: boolean): void {
    const { length } = this.entries.peek()
    const after = this.range.peek()?.after ?? 0
    const behind = this.log.state.peek().seq - 2 * STEP
    if (following && length > MOST) this.range.value = { after: behind }
    else if (length > MOST + 2 * STEP) this.range.value = { after, upTo: after + MOST + 2 * STEP }
    if (following && this.log.entries.peek().length > MOST)
      this.log.forgetUpTo(Math.min(behind, this.range.peek()?.after ?? 0))
  }

  private move(choose: (after: number, upTo: number) => [number, number]): Promise<void> {
    const { log } = this
    return this.moves.run('', async () => {
      if (log.entries.peek().length === 0) await log.showEarlier()
      const problem = log.problem.peek()
      if (problem) throw new Error(problem)
      const end = log.state.peek().seq
      const shown = this.range.peek()
      const [after, upTo] = choose(shown?.after ?? end, shown?.upTo ?? end)
      const beforeTail = (log.entries.peek()[0]?.seq ?? 1) - 1
      const earlier = await log.journal.read(after, Math.min(upTo, beforeTail))
      batch(() => {
        this.earlier.value = earlier
        this.range.value = { after: Math.max(after, 0), upTo: upTo < end ? upTo : undefined }
      })
    })
  }
}
