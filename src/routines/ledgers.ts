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

export type Ledgers = ReturnType<typeof createLedgers>

/** Every profile's jobs as last listed, the same in every window. It is how Muster knows what is due without asking. */
export function createLedgers(services: Services, isDeleted: (store: BotId) => boolean) {
  const { database, clock, lifetime, windows, connections, desktop } = services
  const records = new Records(database, LEDGER_FORMAT)
  const lists = signal<ReadonlyMap<BotId, readonly Entry[]>>(new Map())
  /** Why a profile's jobs could not be listed. */
  const problems = signal<Readonly<Record<BotId, string | undefined>>>({})
  /** When each was last asked for, whatever came of it. */
  const checked = new Map<BotId, number>()
  /** Fires once for each run, in the one window that noticed its end. */
  const finished = new Emitter<Finished & { store: BotId }>()
  /** Profiles whose record cannot be read. `forget` lets them be listed afresh. */
  const damaged = new Set<BotId>()

  /** As last listed. Reading it subscribes to nothing. */
  function entriesOf(store: BotId): readonly Entry[] {
    return lists.peek().get(store) ?? []
  }

  function cronOf(store: BotId): Cron {
    const { connectionId, profile } = splitBotId(store)
    return new Cron(connections.get(connectionId), profile)
  }

  /**
   * Lists a profile's jobs, after `act` if there is one. `act` may give notes to keep on a job. With `probe`, runs that
   * seem to be under way are looked up too. Rejects only if `act` fails: a failed listing is one of the `problems`.
   */
  async function refresh(
    store: BotId,
    act?: (cron: Cron) => Promise<Partial<Entry> | undefined>,
    probe = false,
  ): Promise<void> {
    if (!act && isDeleted(store)) return
    checked.set(store, clock.now())
    let acted = !act
    let runs: Finished[] = []
    let problem: string | undefined
    try {
      await update(store, async (before, known) => {
        const cron = cronOf(store)
        const notes = await act?.(cron)
        acted = true
        const noted = before.map((entry) => (entry.id === notes?.id ? { ...entry, ...notes } : entry))
        const entries = notes?.name && !before.some(({ id }) => id === notes.id) ? [...before, notes as Entry] : noted
        try {
          const context = { cron, known, probe, now: clock.now(), onScreen: desktop.front.chat.peek().stored }
          const outcome = await reconcile(entries, await cron.list(), context)
          runs = outcome.finished
          return outcome.entries
        } catch (error) {
          if (!notes) throw error
          problem = messageOf(error)
          return entries
        }
      })
      for (const run of runs) finished.emit({ ...run, store })
    } catch (error) {
      if (!acted) throw error
      problem = messageOf(error)
    }
    if (problems.peek()[store] !== problem) problems.value = { ...problems.peek(), [store]: problem }
  }

  /** Changes what only Muster knows of a job. */
  function note(store: BotId, id: string, notes: (entry: Entry) => Partial<Entry>): Promise<void> {
    return update(store, (entries) => entries.map((entry) => (entry.id === id ? { ...entry, ...notes(entry) } : entry)))
  }

  async function forget(store: BotId): Promise<void> {
    await records.delete(store)
    damaged.delete(store)
    show(store, undefined)
    windows.tell(TOPIC, store)
  }

  /** One window at a time compares the list with the record, so only one can find that a run has ended. */
  function update(store: BotId, change: Change): Promise<void> {
    return windows.exclusively(`${TOPIC} ${store}`, async () => {
      const before = await records.get(store)
      const ledger = { entries: await change(before?.entries ?? [], Boolean(before)), checked: clock.now() }
      await records.put(store, ledger)
      show(store, ledger)
      if (!sameData(before?.entries, ledger.entries)) windows.tell(TOPIC, store)
    })
  }

  function show(store: BotId, ledger: Ledger | undefined): void {
    const all = lists.peek()
    if (sameData(all.get(store), ledger?.entries)) return
    const next = new Map(all)
    if (ledger) next.set(store, ledger.entries)
    else next.delete(store)
    lists.value = next
  }

  async function load(): Promise<void> {
    const stored = new Map<BotId, readonly Entry[]>()
    for (const [store, ledger] of await records.all()) {
      if (ledger instanceof NewerFormatError) continue
      if (ledger instanceof Error) damaged.add(store)
      else {
        stored.set(store, ledger.entries)
        checked.set(store, ledger.checked)
      }
    }
    lists.value = new Map([...stored, ...lists.peek()])
  }

  const failed = logFailure('Could not read the stored routines')
  const loaded = sleep(clock, START_MS).then(load).catch(failed)
  lifetime.add(windows.hear<BotId>(TOPIC, (store) => records.get(store).then((ledger) => show(store, ledger), failed)))
  return {
    entries: lists,
    problems,
    checked,
    finished,
    damaged,
    loaded,
    of: entriesOf,
    cron: cronOf,
    refresh,
    note,
    forget,
  }
}
