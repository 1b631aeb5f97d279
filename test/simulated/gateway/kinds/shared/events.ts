import type { LiveSession } from '../../live-session'
import { type GatewayEvent, type Params, without } from '../../wire'
import { generationOf, isRunning, pendingOf } from './admissions'
import { epochOf } from './owner'

// From upstream's gateway/session_events.py and tui_gateway/contracts/events.py.

const OUTCOMES: Params = { complete: 'completed', error: 'failed', interrupted: 'cancelled' }
const logs = new WeakMap<LiveSession, GatewayEvent[]>()
const evictions = new WeakMap<LiveSession, number>()

/** What the session has sent in this epoch. An event's `seq` is its place in it, from 1. */
export function eventLog(session: LiveSession) {
  if (!logs.has(session)) logs.set(session, [])
  return logs.get(session)!
}

export const replayEpochOf = (session: LiveSession) =>
  `epoch-${epochOf(session.backend)}.${evictions.get(session) ?? 0}`

/** The gateway's bounded cache lets go of the session's events, which begins a new epoch. */
export function evictEvents(session: LiveSession) {
  logs.delete(session)
  evictions.set(session, (evictions.get(session) ?? 0) + 1)
}

export const progressOf = (session: LiveSession) => ({
  stored_session_id: session.id,
  pending: pendingOf(session),
  running: isRunning(session),
  execution_generation: generationOf(session),
  revision: session.stored.rows.length,
})

function completion(payload: Params, { turn, hermes }: LiveSession) {
  const text = hermes.omitsStreamedText && payload.status === 'complete' && turn?.streamed ? null : payload.text
  const ending = { admission_id: turn?.prompt.admission?.id, outcome: OUTCOMES[payload.status] }
  return { ...without(payload, 'error', 'recoverable'), text, content: text, ...ending }
}

export function sessionEvent(event: GatewayEvent, session: LiveSession): GatewayEvent {
  const log = eventLog(session)
  const admission = session.turn?.prompt.admission
  const stamped = {
    ...event,
    // Desktop's translation tags each event with its session's real owner.
    profile: session.profile.name,
    seq: log.length + 1,
    replay_epoch: replayEpochOf(session),
    authority_epoch: epochOf(session.backend),
    admission_id: admission?.id,
    execution_generation: admission?.generation,
  }
  if (event.type === 'session.info') stamped.payload = progressOf(session)
  if (event.type === 'message.complete') stamped.payload = completion(event.payload, session)
  log.push(stamped)
  return stamped
}
