import * as v from 'valibot'
import { logFailure } from '../core/errors'
import type { Connection } from './connection'
import { homeOfBackend, profileAt } from './placement'
import { call, text } from './rpc'
import { listSessions } from './sessions'
import type { Socket } from './transport'

const Loaded = v.object({ id: v.string(), session_key: text, status: text })
type Loaded = v.InferOutput<typeof Loaded>

/** The sessions that a backend has loaded, whoever loaded them. */
export async function listLoaded(socket: Socket): Promise<Loaded[]> {
  return (await call(socket, 'session.active_list', {}, v.object({ sessions: v.array(Loaded) }))).sessions
}

export const isBusy = ({ status }: Pick<Loaded, 'status'>): boolean => /working|waiting|streaming/.test(status)

/**
 * A loaded conversation, Desktop's or Muster's, keeps the tools that it began with. This gives each of a profile's its
 * present ones. One that is in a turn is left alone unless `stop` is set. Resolves to whether any was left;
 * call it again then, with the same `renewed`.
 */
export async function renewTools(
  connection: Connection,
  profile: string,
  stop: boolean,
  renewed: Set<string>,
): Promise<boolean> {
  const { transport, placement, profiles } = connection
  const { ignoresToolsetPin, sharesWhenAlike } = await connection.kind()
  const mayRunApart = sharesWhenAlike && (transport.isAwake(profile) || !(await placement.withoutWaking(profile)))
  const sockets = [profiles.launch, (mayRunApart && transport.backend(profile)) || profiles.launch]
  // Desktop 0.20.4 shows a chat that was closed under it as working for ever, so its tools are swapped in place where
  // they can be. That reads the backend's own profile and restarts its MCP servers, so it must be the bot's, and idle.
  return unload(connection, profile, sockets, stop, async (socket, session_id) => {
    if (!ignoresToolsetPin || profileAt(await homeOfBackend(socket)) !== profile) return false
    const reloaded = v.object({ status: v.literal('reloaded') })
    if (!renewed.has(session_id)) await call(socket, 'reload.mcp', { session_id, confirm: true }, reloaded)
    return renewed.add(session_id)
  })
}

/** A conversation that outlives its profile makes the folder anew. Those on its own backend go when that is stopped. */
export async function closeBeforeDeleting(connection: Connection, profile: string): Promise<void> {
  await unload(connection, profile, [connection.profiles.launch], true)
}

/** What is closed is loaded again by its next prompt. `spare` may save an idle one from that, by giving a true value. */
async function unload(
  connection: Connection,
  profile: string,
  sockets: Socket[],
  stop: boolean,
  spare?: (socket: Socket, id: string) => Promise<unknown>,
): Promise<boolean> {
  const kind = await connection.kind()
  // A live session does not say whose it is. A shared gateway reads the profile anew for each turn, and an older one
  // loads a profile's sessions only on its own backend. Upstream: gateway/session_policy.py.
  const stored = kind.sharesWhenAlike ? await listSessions({ kind, profile, socket: connection.profiles.launch }) : []
  let left = false
  for (const socket of new Set(stored.length ? sockets : [])) {
    const sessions = await listLoaded(socket)
    const quiet = sessions.every(({ status }) => status === 'idle')
    for (const { id, session_key, status } of sessions) {
      if (!stored.some((chat) => chat.id === session_key)) continue
      if (quiet && (await spare?.(socket, id).catch(logFailure('Could not swap the tools of a chat')))) continue
      if (isBusy({ status })) {
        if (stop) await socket.request('session.interrupt', { session_id: id })
        // Given a moment to end, it may be spared at the next look.
        if (spare) {
          left = true
          continue
        }
      }
      await socket.request('session.close', { session_id: id })
    }
  }
  if (!left) await connection.sessions.closeAll(profile)
  return left
}
