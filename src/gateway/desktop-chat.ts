import * as v from 'valibot'
import { logFailure } from '../core/errors'
import type { Connection } from './connection'
import { ifNoSuchSession, text } from './rpc'
import { Session } from './session'
import { Snapshot } from './snapshot'
import type { GatewayEvent } from './transport'
import { TurnStream } from './turn/stream'
import type { Answer, UserRequest } from './turn/types'

export interface ChatListener {
  /** Called when what the chat waits for has changed. */
  waiting(requests: UserRequest[], title: string): void
  /** Called with the reason when a turn fails, and without one when a turn begins. */
  turn(failure: string | undefined, title: string): void
}

export interface DesktopChat {
  hear(event: GatewayEvent): void
  /** For a chat that is busy. If its turn began before anyone listened, as after a reload, it may be waiting already. */
  joinLate(): void
  answer(request: UserRequest, answer: Answer): Promise<void>
}

const LOOK_MS = 1500
const Outcome = v.object({ resolved: v.optional(v.number()), status: text })
const Payload = v.fallback(v.object({ title: text, message: text }), { title: '', message: '' })

/** Watches a chat that Desktop runs. Desktop shows it from the bot's own backend, so asking that starts nothing. */
export function watchChat(connection: Connection, profile: string, live: string, listener: ChatListener): DesktopChat {
  const { transport, clock } = connection
  const blank = v.parse(Snapshot, { session_id: live })
  let stream = new TurnStream()
  let told: UserRequest[] = []
  let title = ''
  let joined = false
  let behind = false
  let looking = false

  const session = async (): Promise<Session> => {
    const socket = transport.backend(profile) ?? transport.main
    return new Session({ kind: await connection.kind(), socket, profile, backend: profile }, blank)
  }
  const ownTurn = (): boolean => [...connection.turns].some((turn) => turn.runsIn(live))
  // No event says that an approval was answered in the chat, and newer gateways do not announce every request.
  const worthAsking = (): unknown =>
    behind || stream.requests[0] || (stream.tool && !connection.detected.peek()?.announcesRequests)

  async function look(): Promise<void> {
    const asked = stream
    const known = asked.requests
    behind = false
    const peek = (chat: Session): Promise<UserRequest[]> => chat.kind.peekRequests(chat, known)
    const waiting = ownTurn() ? [] : await session().then(peek).catch(ifNoSuchSession)
    if (!waiting) stream = new TurnStream()
    for (const { id } of known) if (!waiting?.some((request) => request.id === id)) asked.settle(id)
    asked.catchUp(undefined, waiting ?? [], false)
  }

  function publish(): void {
    const { requests } = stream
    if (requests.length !== told.length || requests.some((request, at) => request !== told[at])) {
      told = requests
      listener.waiting(requests, title)
    }
    if (looking || !worthAsking()) return
    looking = true
    clock.after(LOOK_MS, async () => {
      if (worthAsking()) await look().catch(logFailure('Could not ask what a chat waits for'))
      looking = false
      publish()
    })
  }

  return {
    hear(event) {
      const { type } = event
      if (type.endsWith('.delta')) return
      const payload = v.parse(Payload, event.payload)
      if (type.startsWith('session.')) title = payload.title || title
      const begins = type === 'message.start'
      if (begins) [joined, behind] = [true, false]
      if (ownTurn()) return
      const ending = stream.take(event)
      const failure = type === 'error' ? payload.message : ending?.outcome === 'failed' ? ending.reason : undefined
      if (begins || failure || type === 'message.complete') stream = new TurnStream()
      if (begins || failure) listener.turn(failure, title)
      publish()
    },
    joinLate() {
      behind ||= !joined
      joined = true
      publish()
    },
    async answer(request, answer) {
      const asked = await session()
      // Desktop passes an answer on only along a socket that has seen the request: apps/desktop/src/api/client.ts.
      if (asked.kind.sharesStreams) await asked.refresh()
      const result = await asked.kind.answer(asked, request, answer)
      if (v.is(Outcome, result) && (result.resolved === 0 || /expired|already/.test(result.status ?? ''))) {
        throw new Error('It had expired, or been answered already.')
      }
      stream.settle(request.id)
      publish()
    },
  }
}
