import * as v from 'valibot'
import { logFailure } from '../core/errors'
import type { SessionKey } from './kinds/kind'
import { call, ifNoSuchSession, text } from './rpc'
import type { Place } from './session'
import { type ChatMessage, Snapshot } from './snapshot'

const Loaded = v.object({ sessions: v.array(v.object({ id: v.string(), session_key: text, status: text })) })
const History = v.pick(Snapshot, ['messages'])

export interface Transcript {
  messages: ChatMessage[]
  /** Its last turn is not over. */
  running: boolean
}

/**
 * Reads a conversation and leaves it as it was. Undefined when there is none.
 *
 * Before shared gateways, a plain resume would take a running turn's events away from whoever follows it, and would run
 * again a turn that a crash cut off, on a backend that may lack the bot's sandbox.
 */
export async function readTranscript(place: Place, key: SessionKey): Promise<Transcript | undefined> {
  const { kind, socket, profile } = place
  const resume = (more?: object): Promise<Snapshot | undefined> =>
    call(socket, 'session.resume', { ...kind.resumeParams(key), profile, ...more }, Snapshot).catch(ifNoSuchSession)
  if (kind.sharesStreams) return resume()

  const { sessions } = await call(socket, 'session.active_list', {}, Loaded)
  const live = sessions.find((session) => 'id' in key && session.session_key === key.id)
  if (live) {
    const { messages } = await call(socket, 'session.history', { session_id: live.id, profile }, History)
    return { messages, running: live.status === 'working' || live.status === 'waiting' || live.status === 'streaming' }
  }
  const snapshot = await resume({ lazy: true })
  if (snapshot && !snapshot.running && !sessions.some(({ id }) => id === snapshot.session_id)) {
    await socket
      .request('session.close', { session_id: snapshot.session_id, profile })
      .catch(logFailure('Could not close a session'))
  }
  return snapshot
}
