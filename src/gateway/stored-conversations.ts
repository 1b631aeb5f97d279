import * as v from 'valibot'
import type { SessionKey } from './kinds/kind'
import { isBusy, listLoaded } from './live-sessions'
import { call, ifNoSuchSession } from './rpc'
import { type Place, Session } from './session'
import { type ChatMessage, Snapshot } from './snapshot'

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

  const sessions = await listLoaded(socket)
  const live = sessions.find((session) => 'id' in key && session.session_key === key.id)
  if (live) {
    const { messages } = await call(socket, 'session.history', { session_id: live.id, profile }, History)
    return { messages, running: isBusy(live) }
  }
  const snapshot = await resume({ lazy: true })
  if (snapshot && !snapshot.running && !sessions.some(({ id }) => id === snapshot.session_id)) {
    await new Session(place, snapshot).close()
  }
  return snapshot
}
