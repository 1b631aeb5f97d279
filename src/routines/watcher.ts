import { computed, signal } from '@preact/signals'
import { type BotId, splitBotId } from '../bots/bot'
import type { Bots } from '../bots/bots'
import { Bell, type Clock, sleep } from '../core/clock'
import { logFailure, messageOf } from '../core/errors'
import type { StoredValue } from '../storage/stored-value'
import type { Ledgers } from './ledgers'
import { dueAt, type Entry, type Settings } from './routine'
import { CROWDED, LINGER_MS, type Waker } from './waker'

/** Timers stand still while the computer sleeps, so the clock is read at least this often. */
const LOOK_MS = 30_000
/** The shortest rest between two looks at a profile. */
const STEP_MS = 4000
/** A probe asks whether a run is still alive, which costs a command. */
const FIRST_PROBE_MS = 15_000
const PROBE_MS = 60_000
/** The sweep rests this long for each job that it has read, which holds it to about 14 KB a minute. */
const REST_PER_JOB_MS = 2500
const SWEEP_AGAIN_MS = 5 * 60_000
/** So that a handful of bots are all known a few seconds after a start. */
const HEAD_START_MS = 60_000
const TOPIC = 'routine obstacles'

/** Changes whenever a run begins or ends. */
const progressOf = (entries: readonly Entry[]): string => `${entries.map(({ next, last }) => [next, last])}`

/** Sees to it that due routines run and that their results are noticed. One window does this for all. */
export class Watcher {
  /** Why a profile's due routines are not running. */
  readonly obstacles = signal<Readonly<Record<BotId, string | undefined>>>({})
  /** When each profile next needs a look. Zero while one of its runs is under way. */
  private readonly agenda = computed(() => {
    const bots = this.bots.roster.byId.value
    const stores = [...this.ledgers.entries.value].filter(([store]) => bots.has(store))
    const timeOf = (store: BotId, entry: Entry): number =>
      entry.running ? 0 : this.waker.willRun(store, entry) ? dueAt(entry) : Infinity
    return new Map(stores.map(([store, entries]) => [store, Math.min(...entries.map((each) => timeOf(store, each)))]))
  })
  private readonly followed = new Set<BotId>()
  private readonly clock: Clock

  constructor(
    private readonly bots: Bots,
    private readonly ledgers: Ledgers,
    private readonly waker: Waker,
    private readonly settings: StoredValue<Settings>,
  ) {
    const { windows, lifetime, clock } = bots.services
    this.clock = clock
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

  private async watch(): Promise<void> {
    const { clock, lifetime } = this.bots.services
    const bell = new Bell(clock)
    let wasInFront: BotId | undefined
    lifetime.add(
      this.agenda.subscribe(bell.ring),
      // A bot can make itself a routine in a chat, and its backend will not stay awake for it.
      this.bots.activity.inFront.subscribe((bot) => {
        if (wasInFront && this.waker.sleepers.peek().has(wasInFront)) void this.ledgers.refresh(wasInFront)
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

  /** Stays with a profile for as long as something of it is due or running. */
  private async follow(store: BotId): Promise<void> {
    const { clock, ledgers, waker } = this
    let movedAt = clock.now()
    let probeAt = movedAt + FIRST_PROBE_MS
    this.followed.add(store)
    while (this.needsLook(store)) {
      if (!waker.admit(store, this.isRunning(store))) {
        this.obstruct(store, CROWDED)
        await sleep(clock, STEP_MS)
        continue
      }
      const before = progressOf(ledgers.of(store))
      const wasObstructed = this.obstacles.peek()[store]
      const probe = clock.now() >= probeAt && (!wasObstructed || this.isRunning(store))
      if (probe) probeAt = clock.now() + PROBE_MS
      const obstacle = await this.attend(store, probe)
      this.obstruct(store, obstacle)
      if (!this.needsLook(store)) break

      if (before !== progressOf(ledgers.of(store)) || (wasObstructed && !obstacle)) movedAt = clock.now()
      const waited = clock.now() - movedAt
      // Something that has been due for long and does not start gives up its place, and is left for a while.
      const stuck = !this.isRunning(store) && waited > LINGER_MS
      if (stuck || obstacle) waker.release(store)
      await this.rest(store, Math.min(stuck ? SWEEP_AGAIN_MS : LOOK_MS, waited / 4))
    }
    this.followed.delete(store)
    waker.release(store)
    this.obstruct(store, undefined)
  }

  /** Lists before every waking, since the job may have been paused or an unsafe one added. Gives any obstacle. */
  private async attend(store: BotId, probe: boolean): Promise<string | undefined> {
    await this.ledgers.refresh(store, undefined, probe)
    const problem = this.ledgers.problems.peek()[store]
    if (problem || !this.needsLook(store)) return problem
    return this.waker.wake(store, this.isRunning(store)).then(() => undefined, messageOf)
  }

  /** Ends early when another of the profile's jobs falls due, or the user changes something. */
  private async rest(store: BotId, ms: number): Promise<void> {
    const { clock, ledgers } = this
    const entries = ledgers.of(store)
    const settings = this.settings.value.peek()
    const end = Math.min(clock.now() + ms, ...entries.map(dueAt).filter((at) => at > clock.now()))
    do await sleep(clock, STEP_MS)
    while (clock.now() < end && entries === ledgers.of(store) && settings === this.settings.value.peek())
  }

  /** Finds jobs that were made or changed elsewhere, the profile longest unseen first. */
  private async sweep(): Promise<void> {
    const { roster, services } = this.bots
    const { clock, ledgers } = this
    const checked = (store: BotId): number => ledgers.checked.get(store) ?? 0
    let freeAt = 0
    while (!services.lifetime.ended) {
      const stale = roster.bots.peek().filter(({ id }) => clock.now() - checked(id) > SWEEP_AGAIN_MS)
      const bot = stale.sort((a, b) => checked(a.id) - checked(b.id)).find(({ id }) => this.inReach(id))
      if (bot) await ledgers.refresh(bot.id)
      const jobs = bot ? ledgers.of(bot.id).length : 0
      const headStart = roster.bots.peek().length > 20 ? 0 : HEAD_START_MS
      freeAt = Math.max(freeAt, clock.now() - headStart) + Math.max(3, jobs + 1) * REST_PER_JOB_MS
      await sleep(clock, bot ? freeAt - clock.now() : LOOK_MS)
    }
  }

  private needsLook(store: BotId): boolean {
    return (this.agenda.peek().get(store) ?? Infinity) <= this.clock.now()
  }

  private isRunning(store: BotId): boolean {
    return this.agenda.peek().get(store) === 0
  }

  /** A connection that Desktop dials only on demand is dialled only for a due routine that was made here. */
  private inReach(store: BotId): boolean {
    const transport = this.bots.roster.machine(splitBotId(store).connectionId)?.connection.transport
    const own = this.ledgers.of(store).some((entry) => entry.own && dueAt(entry) <= this.clock.now())
    return Boolean(transport?.reachable.peek() && (own || !transport.dormant.peek()))
  }

  private obstruct(store: BotId, reason: string | undefined): void {
    if (this.obstacles.peek()[store] === reason) return
    this.obstacles.value = { ...this.obstacles.peek(), [store]: reason }
    this.bots.services.windows.tell(TOPIC, this.obstacles.peek())
  }
}
