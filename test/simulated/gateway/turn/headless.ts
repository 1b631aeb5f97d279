import { Backend } from '../backend'
import type { SimulatedHermes } from '../hermes'
import { LiveSession } from '../live-session'
import type { Profile } from '../profile'
import type { StoredSession } from '../stored-sessions'

/** Runs one turn in a process of its own, as the CLI and cron do: no events, and no live session hears of it. */
export async function runHeadless(
  hermes: SimulatedHermes,
  profile: Profile,
  stored: StoredSession,
  text: string,
  signal?: AbortSignal,
) {
  const process = new Backend(hermes, profile.name)
  const kill = () => process.kill()
  signal?.addEventListener('abort', kill)
  const outcome = await new LiveSession(process, profile, stored).start({ text })
  signal?.removeEventListener('abort', kill)
  kill()
  return outcome
}
