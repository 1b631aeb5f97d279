import * as v from 'valibot'
import { type Dispose, Lifetime } from '../core/lifetime'
import type { Connection } from './connection'
import { call } from './rpc'
import type { ChatMessage } from './snapshot'
import { readTranscript } from './stored-conversations'
import type { Transport } from './transport'

/** Starts the bot's own backend and loads the chat there, so that a turn can begin at once. */
export async function loadAhead(connection: Connection, profile: string, id: string, until: Lifetime): Promise<void> {
  const place = await connection.placement.choose(profile, true)
  until.add(place.socket.hold())
  until.add((await connection.sessions.acquire(place, { id, ownBackend: true })).release)
}

/** What was said in a chat that Desktop has open. */
export async function messagesIn(connection: Connection, profile: string, id: string): Promise<ChatMessage[]> {
  return (await readTranscript(await connection.placement.on(profile, profile), { id }))?.messages ?? []
}

/** Adds text to the turn that a chat is running, without cutting it short. Its next tool result carries the text. */
export async function steer(connection: Connection, profile: string, live: string, text: string): Promise<void> {
  const { socket } = await connection.placement.on(profile, profile)
  const params = { session_id: live, profile, text }
  const { status } = await call(socket, 'session.steer', params, v.object({ status: v.string() }))
  if (status === 'rejected') throw new Error('The turn could not be steered.')
}

/** Calls `listener` when the chat's next turn first reaches for a tool, if it does. */
export function onFirstTool(transport: Transport, live: () => string | undefined, listener: () => void): Dispose {
  const listening = new Lifetime()
  listening.add(
    transport.onEvent(({ type, session_id }) => {
      const tool = type === 'tool.generating' || type === 'tool.start'
      if (!session_id || session_id !== live() || !(tool || type === 'message.complete')) return
      listening.dispose()
      if (tool) listener()
    }),
  )
  return listening.dispose
}

/** A shared gateway takes a picture only as bytes: gateway/session_images.py. */
export function takesPicturesByPath(connection: Connection): boolean {
  return connection.detected.peek()?.name !== 'shared'
}
