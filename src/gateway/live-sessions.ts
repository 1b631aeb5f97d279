import * as v from 'valibot'
import type { Connection } from './connection'
import { call, text } from './rpc'
import { listSessions } from './sessions'

const Live = v.object({ sessions: v.array(v.object({ id: v.string(), session_key: text, status: text })) })

/**
 * Unloads a profile's conversations, Desktop's as well as Muster's, since a loaded one keeps the tools that it began
 * with and makes a deleted profile's folder anew. Each is loaded again by its next prompt. One that is in a turn is
 * left alone unless `stop` is set. Resolves to whether any was left.
 */
export async function unloadSessions(
  connection: Connection,
  profile: string,
  { stop = false, ownBackend = true } = {},
): Promise<boolean> {
  const { transport, placement, profiles } = connection
  const kind = await connection.kind()
  let left = false
  // A shared gateway reads the profile anew for each turn, and an older one loads it only on its own backend.
  if (kind.sharesWhenAlike) {
    const { launch } = profiles
    const mayRunThere = async () => transport.isAwake(profile) || !(await placement.withoutWaking(profile))
    const own = ownBackend && (await mayRunThere()) && transport.backend(profile)
    // A live session does not say whose it is.
    const stored = new Set((await listSessions({ kind, profile, socket: launch })).map(({ id }) => id))
    for (const socket of new Set(stored.size ? [launch, own || launch] : [])) {
      for (const { id, session_key, status } of (await call(socket, 'session.active_list', {}, Live)).sessions) {
        if (!stored.has(session_key)) continue
        const busy = /working|waiting|streaming/.test(status)
        if (busy && stop) await socket.request('session.interrupt', { session_id: id })
        if (busy && !stop) left = true
        else await socket.request('session.close', { session_id: id })
      }
    }
  }
  if (!left) await connection.sessions.closeAll(profile)
  return left
}
