import { signal } from '@preact/signals'
import { type BotId, splitBotId } from '../bots/bot'
import { sleep } from '../core/clock'
import { sameData } from '../core/data'
import { logFailure, messageOf } from '../core/errors'
import { Emitter } from '../core/lifetime'
import { Cron } from '../gateway/cron/cron'
import type { Services } from '../host/services'
import { NewerFormatError } from '../storage/format'
import { Records } from '../storage/records'
import { type Finished, reconcile } from './reconcile'
import { type Entry, LEDGER_FORMAT, type Ledger } from './routine'

const TOPIC = 'routines'
/** The roster paints first. */
const START_MS = 2000

type Change = (entries: Entry[], known: boolean) => Entry[] | Promise<Entry[]>

/** Every profile's jobs as last listed, the same in every window. It is how Muster knows what is due without asking. */
export class Ledgers {
  readonly entries = signal<ReadonlyMap<BotId, readonly Entry[]>>(new Map())
  /** Why a profile's jobs could not be listed. */
  readonly problems = signal<Readonly<Record<BotId, string | undefined>>>({})
  /** When each was last asked for, whatever came of it. */
  readonly checked = new Map<BotId, number>()
  /** Fires once for each run, in the one window that noticed its end. */
  readonly finished = new Emitter<Finished & { store: BotId }>()
  /** Profiles whose record cannot be read. `forget` lets them be listed afresh. */
  readonly damaged = new Set<BotId>()
  readonly loaded: Promise<void>
  private readonly records: Records<Ledger>

  constructor(private readonly services: Services) {
    this.records = new Records(services.database, LEDGER_FORMAT)
    const failed = logFailure('Could not read the stored routines')
    this.loaded = sleep(services.clock, START_MS).then(() => this.load().catch(failed))
    services.lifetime.add(
      services.windows.hear<BotId>(TOPIC, (store) => {
        this.records.get(store).then((ledger) => this.show(store, ledger), failed)
      }),
    )
  }

  /** As last listed. Reading it subscribes to nothing. */
  of(store: BotId): readonly Entry[] {
    return this.entries.peek().get(store) ?? []
  }

  cron(store: BotId): Cron {
    const { connectionId, profile } = splitBotId(store)
    return new Cron(this.services.connections.get(connectionId), profile)
  }

  /**
   * Lists a profile's jobs, after `act` if there is one. `act` may give notes to keep on a job. With `probe`, runs that
   * seem to be under way are looked up too. Rejects only if `act` fails: a failed listing is one of the `problems`.
   */
  async refresh(store: BotId, act?: (cron: Cron) => Promise<Partial<Entry> | undefined>, probe = false): Promise<void> {
    const { clock, desktop } = this.services
    this.checked.set(store, clock.now())
    let acted = !act
    let finished: Finished[] = []
    let problem: string | undefined
    try {
      await this.change(store, async (before, known) => {
        const cron = this.cron(store)
        const notes = await act?.(cron)
        acted = true
        const noted = before.map((entry) => (entry.id === notes?.id ? { ...entry, ...notes } : entry))
        const entries = notes?.name && !before.some(({ id }) => id === notes.id) ? [...before, notes as Entry] : noted
        try {
          const context = { cron, known, probe, now: clock.now(), onScreen: desktop.front.chat.peek().stored }
          const outcome = await reconcile(entries, await cron.list(), context)
          finished = outcome.finished
          return outcome.entries
        } catch (error) {
          if (!notes) throw error
          problem = messageOf(error)
          return entries
        }
      })
      for (const run of finished) this.finished.emit({ ...run, store })
    } catch (error) {
      if (!acted) throw error
      problem = messageOf(error)
    }
    if (this.problems.peek()[store] !== problem) this.problems.value = { ...this.problems.peek(), [store]: problem }
  }

  /** Changes what only Muster knows of a job. */
  note(store: BotId, id: string, notes: (entry: Entry) => Partial<Entry>): Promise<void> {
    return this.change(store, (entries) =>
      entries.map((entry) => (entry.id === id ? { ...entry, ...notes(entry) } : entry)),
    )
  }

  async forget(store: BotId): Promise<void> {
    await this.records.delete(store)
    this.damaged.delete(store)
    this.show(store, undefined)
    this.services.windows.tell(TOPIC, store)
  }

  /** One window at a time compares the list with the record, so only one can find that a run has ended. */
  private change(store: BotId, change: Change): Promise<void> {
    const { windows, clock } = this.services
    return windows.exclusively(`${TOPIC} ${store}`, async () => {
      const before = await this.records.get(store)
      const ledger = { entries: await change(before?.entries ?? [], Boolean(before)), checked: clock.now() }
      await this.records.put(store, ledger)
      this.show(store, ledger)
      if (!sameData(before?.entries, ledger.entries)) windows.tell(TOPIC, store)
    })
  }

  private show(store: BotId, ledger: Ledger | undefined): void {
    const all = this.entries.peek()
    if (sameData(all.get(store), ledger?.entries)) return
    const next = new Map(all)
    if (ledger) next.set(store, ledger.entries)
    else next.delete(store)
    this.entries.value = next
  }

  private async load(): Promise<void> {
    const stored = new Map<BotId, readonly Entry[]>()
    for (const [store, ledger] of await this.records.all()) {
      if (ledger instanceof NewerFormatError) continue
      if (ledger instanceof Error) this.damaged.add(store)
      else {
        stored.set(store, ledger.entries)
        this.checked.set(store, ledger.checked)
      }
    }
    this.entries.value = new Map([...stored, ...this.entries.peek()])
  }
}
