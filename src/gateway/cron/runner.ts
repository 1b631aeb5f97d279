import * as v from 'valibot'
import { messageOf } from '../../core/errors'
import { homeOfBackend } from '../placement'
import { call, text } from '../rpc'
import type { Place } from '../session'
import { type Cron, confirm } from './cron'

/** The longest that Hermes lets `cli.exec` run. */
const LIMIT_S = 600

/**
 * Where a profile's jobs run as that profile. A command inherits the secrets of the backend that starts it, so this is
 * the profile's own, or the launch profile's when the two are alike. Undefined where one process serves all profiles
 * and would lend this one another's secrets.
 */
export async function runningPlace({ connection, profile }: Cron): Promise<Place | undefined> {
  const { placement } = connection
  return (await connection.kind()).keepsProfilesApart
    ? placement.withoutWaking(profile)
    : placement.choose(profile, true)
}

/**
 * Gets due jobs running. A backend runs them as it starts and every minute after, and Desktop spares one that was used
 * in the last 90 seconds. A gateway that cannot start one gets a single tick, which is cut off at the CLI's limit.
 */
export function wake(place: Place): Promise<unknown> {
  return place.backend === place.profile ? homeOfBackend(place.socket) : start(place, 'tick')
}

/** Runs one job, and may resolve before it ends. Only the job's own record says how it went. */
export function runNow(place: Place, id: string): Promise<void> {
  return start(place, 'run', id)
}

async function start({ socket, profile }: Place, ...words: string[]): Promise<void> {
  const params = { argv: ['-p', profile, 'cron', ...words], timeout: LIMIT_S }
  try {
    const { code, output } = await call(socket, 'cli.exec', params, v.object({ code: v.number(), output: text }))
    if (code && !output.includes('Ran now')) throw new Error(output.slice(-500))
    confirm(output)
  } catch (error) {
    // Desktop stops waiting after 30 seconds, and the command goes on.
    if (!messageOf(error).startsWith('request timed out')) throw error
  }
}
