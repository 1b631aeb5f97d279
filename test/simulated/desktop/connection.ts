import type { GatewayEvent, SimulatedHermes } from '../gateway'

export type Generation = 'older' | '0.20.4' | 'newer'

export const GENERATIONS: Generation[] = ['older', '0.20.4', 'newer']

/** An entry of Settings, Connections. A `remote` one has a single backend, whichever profile a route names. */
export interface Connection {
  id: string
  label: string
  kind: 'local' | 'remote' | 'ssh'
  hermes: SimulatedHermes
}

export interface Route {
  connectionId: string
  mode: 'local' | 'remote'
  profile: string
  targetProfile: string
}

/** The tags name the socket that the event came on, not the bot. */
export interface TaggedEvent extends GatewayEvent {
  profile: string
  connectionId?: string
}
