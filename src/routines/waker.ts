import { computed, type ReadonlySignal } from '@preact/signals'
import type { BotId } from '../bots/bot'
import type { Bots } from '../bots/bots'
import { runningPlace, wake } from '../gateway/cron/runner'
import type { Ledgers } from './ledgers'
import { dueAt, type Entry, mayBeUnsafe, type Settings } from './routine'

/** Each backend takes about 130 MB. */
const MAX_AWAKE = 6
/** Desktop keeps a backend for ten minutes after its last use, and it runs whatever falls due meanwhile. */
export const LINGER_MS = 11 * 60_000
export const CROWDED = `Waiting: ${MAX_AWAKE} other bots are running routines.`
export const UNASKED = 'Waking this bot would also run routines made elsewhere. Answer the question about them first.'

/** Starts the backends of bots whose jobs would not run otherwise. */
export class Waker {
  /** The profiles whose jobs run only if Muster wakes them. */
  readonly sleepers = computed(() => {
    const { roster } = this.bots
    const asleep = roster.bots.value.filter(({ connectionId, profile }) => {
      const connection = roster.machine(connectionId)?.connection
      return connection?.detected.value?.runsEveryRoutine === false && profile !== connection.transport.launchProfile
    })
    return new Set(asleep.map(({ id }) => id))
  })
  private readonly awake = new Set<BotId>()

  constructor(
    private readonly bots: Bots,
    private readonly ledgers: Ledgers,
    private readonly settings: ReadonlySignal<Settings>,
  ) {}

  /** Whether a job runs when it is due, be it by itself or because its bot is woken. */
  willRun(store: BotId, entry: Entry): boolean {
    const allowed = entry.own || this.settings.value.wakeOthers
    return !this.sleepers.value.has(store) || Boolean(allowed && !mayBeUnsafe(entry))
  }

  /** Takes one of the places for woken bots, unless all are taken. A run that is under way always gets one. */
  admit(store: BotId, running: boolean): boolean {
    if (!this.sleepers.peek().has(store)) return true
    if (running || this.awake.size < MAX_AWAKE) this.awake.add(store)
    return this.awake.has(store)
  }

  release(store: BotId): void {
    this.awake.delete(store)
  }

  /** Starts a sleeper's backend, or keeps it in use. Its jobs must have been listed a moment ago. */
  async wake(store: BotId, running: boolean): Promise<void> {
    if (!this.sleepers.peek().has(store)) return
    const soon = await this.makeSafe(store)
    const unasked = this.settings.peek().wakeOthers === undefined && soon.some((entry) => !entry.own)
    if (unasked && !running) throw new Error(UNASKED)
    const place = await runningPlace(this.ledgers.cron(store))
    if (place) await wake(place)
  }

  /**
   * A backend runs all of its profile's jobs, not only the one that it was woken for. So unsafe ones that would come
   * due are paused first, as Bot Mode does. Gives the others.
   */
  async makeSafe(store: BotId): Promise<Entry[]> {
    const horizon = this.bots.services.clock.now() + LINGER_MS
    const soon = this.ledgers.of(store).filter((entry) => this.sleepers.peek().has(store) && dueAt(entry) < horizon)
    for (const { id, preview, name } of soon.filter(mayBeUnsafe)) {
      if (!preview) {
        throw new Error(`This Hermes does not show whether “${name}” is safe. Replace its task or pause it.`)
      }
      await this.ledgers.refresh(store, (cron) => cron.change('pause', id).then(() => undefined))
    }
    return soon.filter((entry) => !mayBeUnsafe(entry))
  }
}
