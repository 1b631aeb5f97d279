import { computed, signal } from '@preact/signals'
import type { BotId } from '../bots/bot'
import type { Bots } from '../bots/bots'
import { Bell, sleep } from '../core/clock'
import { logFailure, messageOf } from '../core/errors'
import { runningPlace, wake } from '../gateway/cron/runner'
import type { Place } from '../gateway/session'
import type { StoredValue } from '../storage/stored-value'
import type { Ledgers } from './ledgers'
import { dueAt, type Entry, mayBeUnsafe, type Settings } from './routine'

/** Timers stand still while the computer sleeps, so the clock is read at least this often. */
const LOOK_MS = 30_000
/** Each backend takes about 130 MB. */
const MAX_AWAKE = 6
/** Desktop keeps a backend for ten minutes after its last use, and it runs whatever falls due meanwhile. */
const LINGER_MS = 11 * 60_000
const PROBE_MS = 60_000
/** The sweep rests this long for each job that it has read, which holds it to about 14 KB a minute. */
const REST_PER_JOB_MS = 2500
const SWEEP_AGAIN_MS = 5 * 60_000
/** So that a handful of bots are all known a few seconds after a start. */
const HEAD_START_MS = 60_000
const TOPIC = 'routine obstacles'

/** Sees to it that due routines run and that their results are noticed. One window does this for all. */
export class Watcher {
  /** Why a profile's due routines are not running. */
  readonly obstacles = signal<Readonly<Record<BotId, string | undefined>>>({})
  /** The profiles whose jobs run only if Muster wakes them. */
  readonly sleepers = computed(() => {
    const { roster } = this.bots
    const asleep = roster.bots.value.filter(({ connectionId, profile }) => {
      const connection = roster.machine(connectionId)?.connection
      return connection?.detected.value?.runsEveryRoutine === false && profile !== connection.transport.launchProfile
    })
    return new Set(asleep.map(({ id }) => id))
  })
  /** When each profile next needs a look. Zero while one of its runs is under way. */
  private readonly agenda = computed(() => {
    const bots = this.bots.roster.byId.value
    const stores = [...this.ledgers.entries.value].filter(([store]) => bots.has(store))
    return new Map(
      stores.map(([store, entries]) => {
        const times = entries.map((entry) => (entry.running ? 0 : this.tends(store, entry) ? dueAt(entry) : Infinity))
        return [store, Math.min(...times)]
      }),
    )
  })
  private readonly followed = new Set<BotId>()
  private readonly awake = new Set<BotId>()

  constructor(
    private readonly bots: Bots,
    private readonly ledgers: Ledgers,
    private readonly settings: StoredValue<Settings>,
  ) {
    const { windows, lifetime } = bots.services
    const lead = async (): Promise<unknown> => {
      await Promise.all([ledgers.loaded, settings.loaded])
      return Promise.all([this.watch(), this.sweep()])
    }
    lifetime.add(
      windows.hear<Record<BotId, string>>(TOPIC, (obstacles) => {
        this.obstacles.value = obstacles
      }),
    )
    windows.exclusively('routine watcher', lead).catch(logFailure('Stopped watching routines'))
  }

  private tends(store: BotId, entry: Entry): boolean {
    const allowed = entry.own || this.settings.value.value.wakeOthers
    return !this.sleepers.value.has(store) || Boolean(allowed && !mayBeUnsafe(entry))
  }

  private async watch(): Promise<void> {
    const { clock, lifetime } = this.bots.services
    const bell = new Bell(clock)
    let wasInFront: BotId | undefined
    lifetime.add(
      this.agenda.subscribe(bell.ring),
      // A bot can make itself a routine in a chat, and its backend will not stay awake for it.
      this.bots.activity.inFront.subscribe((bot) => {
        if (wasInFront && this.sleepers.peek().has(wasInFront)) void this.ledgers.refresh(wasInFront)
        wasInFront = bot
      }),
    )
    while (!lifetime.ended) {
      let wait = LOOK_MS
      for (const [store, at] of this.agenda.peek()) {
        if (at > clock.now()) wait = Math.min(wait, at - clock.now())
        else if (!this.followed.has(store) && this.inReach(store)) void this.follow(store)
      }
      await bell.wait(wait)
    }
  }

  /** Stays with a profile for as long as something of it is due or running, looking less often as time goes on. */
  private async follow(store: BotId): Promise<void> {
    const { clock } = this.bots.services
    const { ledgers } = this
    const open = (): boolean => (this.agenda.peek().get(store) ?? Infinity) <= clock.now()
    const state = (): string =>
      `${ledgers.entries
        .peek()
        .get(store)
        ?.map(({ next, last }) => [next, last])}`
    let place: Place | undefined
    let since = clock.now()
    let probed = since - PROBE_MS + 15_000
    this.followed.add(store)
    while (open()) {
      const before = state()
      const probe = clock.now() - probed >= PROBE_MS && (this.awake.has(store) || !this.sleepers.peek().has(store))
      if (probe) probed = clock.now()
      // The list is read before every waking: the job may have been paused, or an unsafe one added.
      await ledgers.refresh(store, undefined, probe)
      if (before !== state()) since = clock.now()
      if (!open()) break
      const running = this.agenda.peek().get(store) === 0
      const waited = clock.now() - since
      try {
        if (this.sleepers.peek().has(store) && !ledgers.problems.peek()[store]) {
          await this.clearToWake(store, running)
          this.awake.add(store)
          place ??= await runningPlace(ledgers.cron(store))
          if (place) await wake(place)
        }
        this.obstruct(store, undefined)
      } catch (error) {
        this.awake.delete(store)
        this.obstruct(store, messageOf(error))
      }
      const stuck = !running && waited > LINGER_MS
      if (stuck) this.awake.delete(store)
      // Something that has been due for long and does not start is left for a while, or until something changes.
      const coming = (ledgers.entries.peek().get(store) ?? []).map((entry) => dueAt(entry) - clock.now())
      const rest = Math.min(stuck ? SWEEP_AGAIN_MS : LOOK_MS, waited / 4, ...coming.filter((ms) => ms > 0))
      const end = clock.now() + rest
      const [entries, settings] = [ledgers.entries.peek().get(store), this.settings.value.peek()]
      do await sleep(clock, 4000)
      while (
        clock.now() < end &&
        entries === ledgers.entries.peek().get(store) &&
        settings === this.settings.value.peek()
      )
    }
    this.followed.delete(store)
    this.awake.delete(store)
    this.obstruct(store, undefined)
  }

  /**
   * A backend runs all of its profile's jobs, not only the one that it was woken for. So unsafe ones that would come
   * due are paused first, as Bot Mode does. Gives the others.
   */
  async makeSafe(store: BotId): Promise<Entry[]> {
    const { ledgers } = this
    const horizon = this.bots.services.clock.now() + LINGER_MS
    const entries = this.sleepers.peek().has(store) ? ledgers.entries.peek().get(store) : undefined
    const soon = entries?.filter((entry) => dueAt(entry) < horizon) ?? []
    for (const { id, preview, name } of soon.filter(mayBeUnsafe)) {
      if (!preview)
        throw new Error(`This Hermes does not show whether “${name}” is safe. Replace its task or pause it.`)
      await ledgers.refresh(store, (cron) => cron.change('pause', id).then(() => undefined))
    }
    return soon.filter((entry) => !mayBeUnsafe(entry))
  }

  private async clearToWake(store: BotId, running: boolean): Promise<void> {
    const soon = await this.makeSafe(store)
    if (running) return
    if (this.settings.value.peek().wakeOthers === undefined && soon.some((entry) => !entry.own)) {
      throw new Error('Waking this bot would also run routines made elsewhere. Answer the question about them first.')
    }
    if (!this.awake.has(store) && this.awake.size >= MAX_AWAKE) {
      throw new Error(`Waiting: ${MAX_AWAKE} other bots are running routines.`)
    }
  }

  /** Finds jobs that were made or changed elsewhere, the profile longest unseen first. */
  private async sweep(): Promise<void> {
    const { roster, services } = this.bots
    const { clock, lifetime } = services
    const { ledgers } = this
    const checked = (store: BotId): number => ledgers.checked.get(store) ?? 0
    let freeAt = 0
    while (!lifetime.ended) {
      const stale = roster.bots.peek().filter(({ id }) => clock.now() - checked(id) > SWEEP_AGAIN_MS)
      const bot = stale.sort((a, b) => checked(a.id) - checked(b.id)).find(({ id }) => this.inReach(id))
      if (bot) await ledgers.refresh(bot.id)
      const jobs = (bot && ledgers.entries.peek().get(bot.id)?.length) ?? 0
      const headStart = roster.bots.peek().length > 20 ? 0 : HEAD_START_MS
      freeAt = Math.max(freeAt, clock.now() - headStart) + Math.max(3, jobs + 1) * REST_PER_JOB_MS
      await sleep(clock, bot ? freeAt - clock.now() : LOOK_MS)
    }
  }

  /** A connection that Desktop dials only on demand is dialled only for a due routine that was made here. */
  private inReach(store: BotId): boolean {
    const { roster } = this.bots
    const transport = roster.machine(roster.byId.peek().get(store)?.connectionId ?? '')?.connection.transport
    const own = this.ledgers.entries
      .peek()
      .get(store)
      ?.some((entry) => entry.own && dueAt(entry) <= this.bots.services.clock.now())
    return Boolean(transport?.reachable.peek() && (own || !transport.dormant.peek()))
  }

  private obstruct(store: BotId, reason: string | undefined): void {
    if (this.obstacles.peek()[store] === reason) return
    this.obstacles.value = { ...this.obstacles.peek(), [store]: reason }
    this.bots.services.windows.tell(TOPIC, this.obstacles.peek())
  }
}
