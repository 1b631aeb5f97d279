import * as v from 'valibot'
import type { Lifetime } from '../core/lifetime'
import type { Connection } from './connection'
import { call } from './rpc'
import type { ChatMessage } from './snapshot'
import { readTranscript } from './stored-conversations'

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

export function takesPicturesByPath(connection: Connection): boolean {
  return connection.detected.peek()?.takesPicturesByPath !== false
}
