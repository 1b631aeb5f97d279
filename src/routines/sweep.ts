import { type BotId, splitBotId } from '../bots/bot'
import type { Bots } from '../bots/bots'
import { sleep } from '../core/clock'
import type { Ledgers } from './ledgers'
import { dueAt } from './routine'

/** Timers stand still while the computer sleeps, so the clock is read at least this often. */
export const LOOK_MS = 30_000
export const SWEEP_AGAIN_MS = 5 * 60_000
/** The sweep rests this long for each job that it has read, which holds it to about 14 KB a minute. */
const REST_PER_JOB_MS = 2500
/** So that a handful of bots are all known a few seconds after a start. */
const HEAD_START_MS = 60_000

/** A connection that Desktop dials only on demand is dialled only for a due routine that was made here. */
export function inReach({ roster, services }: Bots, ledgers: Ledgers, store: BotId): boolean {
  const transport = roster.machine(splitBotId(store).connectionId)?.connection.transport
  const own = ledgers.of(store).some((entry) => entry.own && dueAt(entry) <= services.clock.now())
  return Boolean(transport?.reachable.peek() && (own || !transport.dormant.peek()))
}

/** Finds jobs that were made or changed elsewhere, the profile longest unseen first. */
export async function sweep(bots: Bots, ledgers: Ledgers): Promise<void> {
  const { clock, lifetime } = bots.services
  const checked = (store: BotId): number => ledgers.checked.get(store) ?? 0
  let freeAt = 0
  while (!lifetime.ended) {
    const stores = [...bots.roster.byId.peek().keys()].sort((a, b) => checked(a) - checked(b))
    const store = stores.find((each) => clock.now() - checked(each) > SWEEP_AGAIN_MS && inReach(bots, ledgers, each))
    if (!store) {
      await sleep(clock, LOOK_MS)
      continue
    }
    await ledgers.refresh(store)
    const headStart = stores.length > 20 ? 0 : HEAD_START_MS
    freeAt = Math.max(freeAt, clock.now() - headStart) + Math.max(3, ledgers.of(store).length + 1) * REST_PER_JOB_MS
    await sleep(clock, freeAt - clock.now())
  }
}
