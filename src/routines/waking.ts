import { type BotId, splitBotId } from '../bots/bot'
import type { Bots } from '../bots/bots'
import { runningPlace, wake } from '../gateway/cron/runner'
import type { Ledgers } from './ledgers'
import { dueAt, type Entry, mayBeUnsafe } from './routine'

/** Desktop keeps a backend for ten minutes after its last use, and it runs whatever falls due meanwhile. */
export const LINGER_MS = 11 * 60_000
export const UNASKED = 'Waking this bot would also run routines made elsewhere. Answer the question first.'

/** Whether a profile's jobs run only if Muster wakes it. */
export function isSleeper({ roster }: Bots, store: BotId): boolean {
  const { connectionId, profile } = splitBotId(store)
  const connection = roster.machine(connectionId)?.connection
  return connection?.detected.value?.runsEveryRoutine === false && profile !== connection.transport.launchProfile
}

/**
 * A backend runs all of its profile's jobs, not only the one that it was woken for. So unsafe ones that would come due
 * are paused first, as Bot Mode does. Gives the others.
 */
export async function makeSafe(bots: Bots, ledgers: Ledgers, store: BotId): Promise<Entry[]> {
  const soon = ledgers.of(store).filter((entry) => dueAt(entry) < bots.services.clock.now() + LINGER_MS)
  for (const { id, preview, name } of soon.filter(mayBeUnsafe)) {
    if (!preview) throw new Error(`This Hermes does not show whether “${name}” is safe. Replace its task or pause it.`)
    await ledgers.refresh(store, (cron) => cron.change('pause', id).then(() => undefined))
  }
  return soon.filter((entry) => !mayBeUnsafe(entry))
}

/** Starts a sleeper's backend, or keeps it in use. Jobs made elsewhere stop that until the user has been `asked`. */
export async function wakeSafely(bots: Bots, ledgers: Ledgers, store: BotId, asked: boolean): Promise<void> {
  const soon = await makeSafe(bots, ledgers, store)
  if (!asked && soon.some((entry) => !entry.own)) throw new Error(UNASKED)
  const place = await runningPlace(ledgers.cron(store))
  if (place) await wake(place)
}
