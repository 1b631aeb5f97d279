import type { ReadonlySignal } from '@preact/signals'
import type { Dispose } from '../core/lifetime'

export type Params = Record<string, unknown>

export interface GatewayEvent {
  type: string
  session_id?: string
  payload?: unknown
  /** Shared gateways number their events within an epoch, and name the prompt that each belongs to. */
  seq?: number
  replay_epoch?: string
  admission_id?: string
}

/** A way to one backend process. */
export interface Socket {
  /** A gateway's refusal carries a numeric `code`. Any other rejection leaves unknown whether the call ran. */
  request(method: string, params: Params, timeoutMs?: number): Promise<unknown>
  /** Asks Desktop to keep the socket open, so that events flow. */
  hold(): Dispose
  /** Whether events can be counted on at this moment. If not, silence proves nothing. */
  steady(): boolean
}

/** One connection in Desktop's Settings, as the host provides it. */
export interface Transport {
  id: string
  label: string
  /** The profile whose backend Desktop keeps running. */
  launchProfile: string
  /** For calls that any backend can answer. Using it starts no bot's backend. */
  main: Socket
  /** The backend of one profile, which Desktop starts if need be. Undefined when this Desktop cannot route. */
  backend(profile: string): Socket | undefined
  /** For Desktops that cannot route: switches to the profile, and gives the socket that is then in front. */
  bringToFront(profile: string): Promise<Socket>
  /** Whether Desktop has had this profile in front, so that its chats may be live on its own backend. */
  isAwake(profile: string): boolean
  /** Events from every socket of this connection. Match them on `session_id`. */
  onEvent(listener: (event: GatewayEvent) => void): Dispose
  /** Fires when a socket has opened anew: events may have been missed, and the gateway may have changed. */
  onReconnect(listener: () => void): Dispose
  /** False while the connection is known to be down. True promises nothing. */
  reachable: ReadonlySignal<boolean>
  /** True for a connection that Desktop dials only on demand, until something has. */
  dormant: ReadonlySignal<boolean>
  /** The profiles as Desktop lists them, for gateways that cannot. */
  profileNames(): Promise<string[] | undefined>
}
