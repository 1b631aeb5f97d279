import * as v from 'valibot'
import { logFailure } from '../core/errors'
import type { Kind, SessionKey } from './kinds/kind'
import { call, extra } from './rpc'
import { type ChatMessage, Snapshot, storedIdOf, Usage } from './snapshot'
import type { GatewayEvent, Params, Socket } from './transport'

/** Where a profile's sessions are run. */
export interface Place {
  kind: Kind
  socket: Socket
  profile: string
  /** The profile whose backend `socket` leads to. */
  backend: string
}

const Info = v.object({ running: extra(v.boolean()), usage: extra(Usage), stored_session_id: extra(v.string()) })
const UNUSED: Usage = { input: 0, output: 0, model: '' }

/** A conversation that is loaded on one backend, and what is known of it. */
export class Session {
  readonly kind: Kind
  readonly socket: Socket
  readonly profile: string
  readonly backend: string
  /** Names the session in events and calls. It changes whenever the backend loads the session anew. */
  live = ''
  stored = ''
  /** How many messages it held at the last snapshot. */
  length = 0
  busy = false
  /** The backend has announced that it will run a turn again that a crash cut off, and has not yet begun. */
  restarting = false
  /** Events may have been missed since the last snapshot. */
  stale = false
  usage: Usage | undefined

  constructor(place: Place, snapshot: Snapshot) {
    this.kind = place.kind
    this.socket = place.socket
    this.profile = place.profile
    this.backend = place.backend
    this.absorb(snapshot)
  }

  static async resume(place: Place, key: SessionKey): Promise<Session> {
    return new Session(place, await resume(place, key, false))
  }

  call<Schema extends v.GenericSchema>(method: string, params: Params, schema: Schema): Promise<v.InferOutput<Schema>> {
    return call(this.socket, method, { session_id: this.live, profile: this.profile, ...params }, schema)
  }

  send(method: string, params: Params = {}): Promise<unknown> {
    return this.call(method, params, v.unknown())
  }

  /** Also loads the session again if the backend had let it go, and brings its events back to our socket. */
  async refresh(): Promise<Snapshot> {
    return this.absorb(await resume(this, { id: this.stored }, false))
  }

  async messages(): Promise<ChatMessage[]> {
    return this.absorb(await resume(this, { id: this.stored }, true)).messages
  }

  /** Never rejects: a session that stays loaded is closed by its backend in the end. */
  async close(): Promise<void> {
    await this.kind.closeSession(this).catch(logFailure('Could not close a session'))
  }

  observe({ type, payload }: GatewayEvent): void {
    if (type === 'message.start') {
      this.busy = true
      this.restarting = false
    } else if (type === 'session.info' || type === 'message.complete') {
      const info = v.parse(v.fallback(Info, {}), payload)
      this.busy = info.running ?? this.busy
      this.usage = info.usage ?? this.usage
      this.stored = info.stored_session_id || this.stored
    }
  }

  private absorb(snapshot: Snapshot): Snapshot {
    const { info, running, session_id } = snapshot
    const reloaded = session_id !== this.live
    this.live = session_id
    this.stored = storedIdOf(snapshot)
    this.length = snapshot.message_count ?? 0
    this.busy = running
    this.stale = false
    // A restarted turn that has come and gone between two snapshots has left its use behind.
    const used = (info.usage?.input ?? 0) > 0
    this.restarting = !running && !used && (Boolean(snapshot.auto_continue) || (this.restarting && !reloaded))
    this.usage = info.usage ?? (info.lazy || snapshot.message_count === 0 ? UNUSED : reloaded ? undefined : this.usage)
    return snapshot
  }
}

async function resume({ kind, socket, profile }: Place, key: SessionKey, withMessages: boolean): Promise<Snapshot> {
  const params = { ...kind.resumeParams(key), profile, omit_messages: !withMessages }
  return call(socket, 'session.resume', params, Snapshot)
}
