import { sleep } from '../gateway/clock'
import { standsAlone } from '../gateway/kinds/shared/owner'
import type { Params } from '../gateway/wire'
import { GatewayClient } from './client'
import type { Connection, TaggedEvent } from './connection'

/** A socket that Desktop holds. One reached by name and one reached by route are two, even to the same backend. */
export interface Line {
  /** Null for one reached by a bare profile name. */
  connectionId: string | null
  profile: string
  client: GatewayClient
  /** Pending calls and `retainProfile` holds. */
  leases: number
  /** Opened ahead of use. It survives its calls, but not pruning. */
  warm: boolean
}

export interface SocketsOptions {
  connections: Connection[]
  launchProfile: string
  /** How long a backend takes to start. */
  backendStartMs: number
  /** Newer Desktops send a route through the primary socket when they can. */
  ridesPrimary: boolean
  onEvent(event: TaggedEvent, line: Line): void
  onState(line: Line): void
}

const keyOf = (connectionId: string | null, profile: string) => `${connectionId ?? ''}::${profile}`

/** The primary socket, and the pool of others. */
export class Sockets {
  readonly primary: Line
  front: Line
  private readonly pool = new Map<string, Line>()

  constructor(private readonly options: SocketsOptions) {
    this.primary = this.newLine(null, options.launchProfile)
    this.front = this.primary
  }

  get lines(): Line[] {
    return [this.primary, ...this.pool.values()]
  }

  connection(id: string | null): Connection {
    const { connections } = this.options
    const found = id ? connections.find((it) => it.id === id) : connections[0]
    if (!found) throw new Error(`No connection with id "${id}".`)
    return found
  }

  /** Opens the line to a profile and holds it. A pooled line that nothing else wants closes on release. */
  async lease(connectionId: string | null, profile: string) {
    const line = this.lineTo(connectionId, profile)
    let held = true
    line.leases++
    const release = () => {
      if (!held) return
      held = false
      if (!--line.leases && !line.warm && line !== this.front) this.drop(line)
    }
    try {
      if (line !== this.primary && line.client.connectionState !== 'open') await this.dial(line)
    } catch (error) {
      release()
      throw error
    }
    return { line, release }
  }

  async request(connectionId: string | null, profile: string, method: string, params: Params, timeoutMs?: number) {
    const { line, release } = await this.lease(connectionId, profile)
    try {
      // On a borrowed primary socket the route's profile replaces the caller's.
      return await line.client.request(method, line.profile === profile ? params : { ...params, profile }, timeoutMs)
    } finally {
      release()
    }
  }

  async warm(connectionId: string | null, profile: string): Promise<Line> {
    const { line, release } = await this.lease(connectionId, profile)
    line.warm = true
    release()
    return line
  }

  prune(keep: (line: Line) => boolean) {
    for (const line of this.pool.values()) if (line !== this.front && !line.leases && !keep(line)) this.drop(line)
  }

  drop(line: Line) {
    if (line === this.primary) return
    const key = keyOf(line.connectionId, line.profile)
    if (this.pool.get(key) === line) this.pool.delete(key)
    line.client.close()
  }

  close() {
    for (const line of this.lines) line.client.close()
  }

  private lineTo(connectionId: string | null, profile: string): Line {
    const connection = this.connection(connectionId)
    const { ridesPrimary } = this.options
    if (!connectionId || (ridesPrimary && connection === this.connection(null))) {
      const { kind, profiles } = connection.hermes
      const served = ridesPrimary && kind.traits.oneBackend && !standsAlone(profiles.get(profile))
      const oneBackend = connection.kind === 'remote' || served
      if (oneBackend || profile === this.primary.profile) return this.primary
    }
    const key = keyOf(connectionId, profile)
    if (!this.pool.has(key)) this.pool.set(key, this.newLine(connectionId, profile))
    return this.pool.get(key)!
  }

  private async dial(line: Line) {
    const { hermes, kind } = this.connection(line.connectionId)
    const cold = kind !== 'remote' && !hermes.backends.has(line.profile)
    await sleep(cold ? this.options.backendStartMs : 0)
    line.client.connect()
  }

  private newLine(connectionId: string | null, profile: string): Line {
    const { hermes, kind } = this.connection(connectionId)
    const client = new GatewayClient(() => hermes.connect(kind === 'remote' ? 'default' : profile))
    const line = { connectionId, profile, client, leases: 0, warm: false }
    client.onEvent((event) => this.options.onEvent({ profile, ...event, ...(connectionId && { connectionId }) }, line))
    client.state.listen(() => this.options.onState(line))
    return line
  }
}
