import { computed, type ReadonlySignal, signal } from '@preact/signals'
import type { BotId } from '../bots/bot'
import type { Bots } from '../bots/bots'
import { Bell, sleep } from '../core/clock'
import { logFailure, messageOf } from '../core/errors'
import type { StoredValue } from '../storage/stored-value'
import type { Ledgers } from './ledgers'
import { dueAt, type Entry, mayBeUnsafe, type Settings } from './routine'
import { inReach, LOOK_MS, SWEEP_AGAIN_MS, sweep } from './sweep'
import { isSleeper, LINGER_MS, wakeSafely } from './waking'

/** Each backend takes about 130 MB. */
const MAX_AWAKE = 6
export const CROWDED = `Waiting: ${MAX_AWAKE} other bots are running routines.`
/** The shortest rest between two looks at a profile. */
const STEP_MS = 4000
/** A probe asks whether a run is still alive, which costs a command. */
const FIRST_PROBE_MS = 15_000
const PROBE_MS = 60_000
const TOPIC = 'routine obstacles'

/** Why a profile's due routines are not running. */
type Obstacles = Readonly<Record<BotId, string | undefined>>

/** Changes whenever a run begins or ends. */
const progressOf = (entries: readonly Entry[]): string => `${entries.map(({ next, last }) => [next, last])}`

/** Sees to it that due routines run and that their results are noticed. One window does this for all. */
export function watchRoutines(bots: Bots, ledgers: Ledgers, stored: StoredValue<Settings>): ReadonlySignal<Obstacles> {
  const { windows, lifetime, clock } = bots.services
  const settings = stored.value
  const obstacles = signal<Obstacles>({})
  const followed = new Set<BotId>()
  const awake = new Set<BotId>()

  /** When a job next needs a look. Zero while it runs, and never if its bot will not be woken for it. */
  function timeOf(store: BotId, entry: Entry): number {
    const allowed = (entry.own || settings.value.wakeOthers) && !mayBeUnsafe(entry)
    return entry.running ? 0 : allowed || !isSleeper(bots, store) ? dueAt(entry) : Infinity
  }
  const agenda = computed(() => {
    const stores = [...ledgers.entries.value].filter(([store]) => bots.roster.byId.value.has(store))
    return new Map(stores.map(([store, entries]) => [store, Math.min(...entries.map((each) => timeOf(store, each)))]))
  })
  const needsLook = (store: BotId): boolean => (agenda.peek().get(store) ?? Infinity) <= clock.now()
  const isRunning = (store: BotId): boolean => agenda.peek().get(store) === 0

  function obstruct(store: BotId, reason?: string): void {
    if (obstacles.peek()[store] === reason) return
    obstacles.value = { ...obstacles.peek(), [store]: reason }
    windows.tell(TOPIC, obstacles.peek())
  }

  /** Takes one of the places for woken bots, unless all are taken. A run that is under way always gets one. */
  function admit(store: BotId): boolean {
    if (!isSleeper(bots, store)) return true
    if (isRunning(store) || awake.size < MAX_AWAKE) awake.add(store)
    return awake.has(store)
  }

  /** Lists before every waking, since the job may have been paused or an unsafe one added. Gives any obstacle. */
  async function attend(store: BotId, probe: boolean): Promise<string | undefined> {
    await ledgers.refresh(store, undefined, probe)
    const problem = ledgers.problems.peek()[store]
    if (problem || !needsLook(store) || !isSleeper(bots, store)) return problem
    const asked = isRunning(store) || settings.peek().wakeOthers !== undefined
    return wakeSafely(bots, ledgers, store, asked).then(() => undefined, messageOf)
  }

  /** Ends early when another of the profile's jobs falls due, or the user changes something. */
  async function rest(store: BotId, ms: number): Promise<void> {
    const entries = ledgers.of(store)
    const before = settings.peek()
    const end = Math.min(clock.now() + ms, ...entries.map(dueAt).filter((at) => at > clock.now()))
    do await sleep(clock, STEP_MS)
    while (clock.now() < end && entries === ledgers.of(store) && before === settings.peek())
  }

  /** Stays with a profile for as long as something of it is due or running, looking less often as time goes on. */
  async function follow(store: BotId): Promise<void> {
    let movedAt = clock.now()
    let probeAt = movedAt + FIRST_PROBE_MS
    followed.add(store)
    while (needsLook(store)) {
      if (!admit(store)) {
        obstruct(store, CROWDED)
        await sleep(clock, STEP_MS)
        continue
      }
      const before = progressOf(ledgers.of(store))
      const wasObstructed = obstacles.peek()[store]
      const probe = clock.now() >= probeAt && (!wasObstructed || isRunning(store))
      if (probe) probeAt = clock.now() + PROBE_MS
      const obstacle = await attend(store, probe)
      if (!needsLook(store)) break
      obstruct(store, obstacle)

      if (before !== progressOf(ledgers.of(store)) || (wasObstructed && !obstacle)) movedAt = clock.now()
      const waited = clock.now() - movedAt
      // Something that has been due for long and does not start gives up its place, and is left for a while.
      const stuck = !isRunning(store) && waited > LINGER_MS
      if (stuck || obstacle) awake.delete(store)
      await rest(store, Math.min(stuck ? SWEEP_AGAIN_MS : LOOK_MS, waited / 4))
    }
    followed.delete(store)
    awake.delete(store)
    obstruct(store)
  }

  async function watch(): Promise<void> {
    const bell = new Bell(clock)
    let wasInFront: BotId | undefined
    lifetime.add(
      agenda.subscribe(bell.ring),
      // A bot can make itself a routine in a chat, and its backend will not stay awake for it.
      bots.activity.inFront.subscribe((bot) => {
        if (wasInFront && isSleeper(bots, wasInFront)) void ledgers.refresh(wasInFront)
        wasInFront = bot
      }),
    )
    while (!lifetime.ended) {
      let wait = LOOK_MS
      for (const [store, at] of agenda.peek()) {
        if (at > clock.now()) wait = Math.min(wait, at - clock.now())
        else if (!followed.has(store) && inReach(bots, ledgers, store)) void follow(store)
      }
      await bell.wait(wait)
    }
  }

  async function lead(): Promise<void> {
    await Promise.all([ledgers.loaded, stored.loaded])
    await Promise.all([watch(), sweep(bots, ledgers)])
  }
  lifetime.add(windows.hear<Obstacles>(TOPIC, (heard) => (obstacles.value = heard)))
  windows.exclusively('routine watcher', lead).catch(logFailure('Stopped watching routines'))
  return obstacles
}
