import { logFailure } from '../core/errors'
import type { Connection } from './connection'
import { BOT_CHAT, type ChatSummary } from './profile'
import { ifNoSuchSession } from './rpc'
import { type Place, Session } from './session'
import { createOrAdopt, listSessions } from './sessions'

/** Where to read a profile's stored sessions, waking its backend only on gateways that leave no choice. */
export async function readingPlace(connection: Connection, profile: string): Promise<Place> {
  const { transport } = connection
  const kind = await connection.kind()
  const backend = kind.listsAnyProfile ? transport.launchProfile : profile
  const socket = transport.backend(backend)
  return socket
    ? { kind, profile, socket, backend }
    : { kind, profile, socket: await transport.bringToFront(profile), backend: profile }
}

/**
 * The bot's one lasting chat, made only when the gateway has said that there is none. Any failure on the way is an
 * error: reading one as "no chat" is how chats get lost. `pinned` is the chat's id as last known, and wins over the title.
 */
export async function findOrCreateBotChat(
  connection: Connection,
  profile: string,
  pinned?: string,
): Promise<Pick<ChatSummary, 'id' | 'messages'>> {
  const place = await readingPlace(connection, profile)
  const recent = await listSessions(place, BOT_CHAT)
  const listed = recent.find((chat) => (pinned ? chat.id === pinned : chat.title === BOT_CHAT))
  if (listed) return { id: listed.id, messages: listed.messages }

  // The list leaves out old, archived and compacted sessions. Only resuming finds them all.
  const session =
    (pinned ? await Session.resume(place, { id: pinned }).catch(ifNoSuchSession) : undefined) ??
    (await Session.resume(place, { title: BOT_CHAT }).catch(ifNoSuchSession)) ??
    (await createOrAdopt(place, BOT_CHAT))
  if (place.backend !== profile && !session.busy) {
    await place.kind.closeSession(session).catch(logFailure('Could not close a session'))
  }
  return { id: session.stored, messages: session.length }
}
