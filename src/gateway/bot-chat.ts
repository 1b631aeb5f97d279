import type { Connection } from './connection'
import { BOT_CHAT, type ChatSummary } from './profile'
import { ifNoSuchSession } from './rpc'
import { type Place, Session } from './session'
import { createOrAdopt, listSessions } from './sessions'

/** How the title of a former Bot Chat begins. Hermes would take `Bot Chat #2` for the same chat, continued. */
const RETIRED = 'Earlier chat'
/** A Bot Chat in use is among a profile's newest sessions. */
const GLANCE = 25

/** Where to read a profile's stored sessions. Its backend is woken only if `own`, or if the gateway leaves no choice. */
export async function readingPlace(connection: Connection, profile: string, own = false): Promise<Place> {
  const { transport } = connection
  const kind = await connection.kind()
  const backend = kind.listsAnyProfile && !own ? transport.launchProfile : profile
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
  // A shared gateway refuses a profile that runs a gateway of its own: gateway/session_controls.py.
  const place = await readingPlace(connection, profile, (await connection.kind()).servesByProfile)
  const recent = await listSessions(place, BOT_CHAT)
  // The pin is out of date when the bot has started fresh in another window, or on another computer.
  const pin = recent.some((chat) => chat.id === pinned && chat.title.startsWith(RETIRED)) ? undefined : pinned
  const listed = recent.find((chat) => (pin ? chat.id === pin : chat.title === BOT_CHAT))
  if (listed) return { id: listed.id, messages: listed.messages }

  // The list leaves out old, archived and compacted sessions. Only resuming finds them all.
  const session =
    (pin ? await Session.resume(place, { id: pin }).catch(ifNoSuchSession) : undefined) ??
    (await Session.resume(place, { title: BOT_CHAT }).catch(ifNoSuchSession)) ??
    (await createOrAdopt(place, BOT_CHAT))
  await unload(session)
  return { id: session.stored, messages: session.length }
}

/** A cheap look for a Bot Chat that the list of profiles does not show. Finding none proves nothing. */
export async function glanceForBotChat(connection: Connection, profile: string): Promise<ChatSummary | undefined> {
  const place = { kind: await connection.kind(), socket: connection.transport.main, profile }
  return (await listSessions(place, BOT_CHAT, GLANCE)).find((chat) => chat.title === BOT_CHAT)
}

/** Gives the Bot Chat another title, so that the next lookup makes a new one. An empty chat is left as it is. */
export async function retireBotChat(connection: Connection, profile: string, id: string): Promise<void> {
  // Only the backend that runs a chat knows whether it is busy.
  const place = await readingPlace(connection, profile, true)
  const until = new Date(connection.clock.now()).toLocaleString('sv')
  const release = place.socket.hold()
  try {
    // A pinned chat may have another title. The one with the title would then take its place, history and all.
    for (const [index, key] of [{ id }, { title: BOT_CHAT }].entries()) {
      const session = await Session.resume(place, key).catch(ifNoSuchSession)
      if (!session) continue
      if (session.busy) throw new Error('It is still working in this chat. Wait, or stop it first.')
      if (session.length > 0) await place.kind.renameBotChat(session, `${RETIRED} (${until})${index ? ' 2' : ''}`)
      await unload(session)
    }
  } finally {
    release()
  }
}

/** A profile's newest conversations, without its views of rooms: writing in one of those would confuse the room. */
export async function listConversations(connection: Connection, profile: string): Promise<ChatSummary[]> {
  const sessions = await listSessions(await readingPlace(connection, profile))
  return sessions.filter((chat) => !chat.title.startsWith('Group: '))
}

/** On the bot's own backend Desktop may be showing the session, so there it stays loaded. */
async function unload(session: Session): Promise<void> {
  if (session.backend === session.profile || session.busy) return
  await session.close()
}
