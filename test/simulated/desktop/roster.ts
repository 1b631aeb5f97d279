import { sleep } from '../gateway/clock'
import type { Connection, Route } from './connection'

/** What Electron tells the window about connections. It asks each machine over REST, so no bot's backend starts. */
export class Roster {
  /** How often it was asked. Each time costs a profile listing on every connection. */
  listings = 0
  /** How long an offline machine holds up a listing. The real limit is 8 s. */
  offlineWaitMs = 0

  constructor(private readonly connections: Connection[]) {}

  registry() {
    const connections = this.connections.map(({ id, label, kind }) => ({ id, label, kind }))
    return { version: 2, primary: connections[0]!.id, connections }
  }

  async agents() {
    this.listings++
    await sleep(this.connections.every((it) => it.hermes.online) ? 0 : this.offlineWaitMs)
    // Two connections to one machine list its bots once.
    const reachable = this.connections
      .filter(({ hermes }) => hermes.online)
      .filter(({ hermes }, index, all) => all.findIndex((it) => it.hermes === hermes) === index)
    const agents = reachable.flatMap(({ id, kind, label, hermes }) =>
      hermes.sortedProfiles().map(({ name }) => {
        const twice = reachable.some((other) => other.id !== id && other.hermes.profiles.has(name))
        const handle = twice ? `${name}-${label.toLowerCase().replace(/[^a-z0-9]+/g, '-')}` : name
        return { connectionId: id, connectionKind: kind, connectionLabel: label, profile: name, handle }
      }),
    )
    const sources = this.connections.map(({ id, label, kind, hermes }) => ({
      connectionId: id,
      label,
      kind,
      reachable: hermes.online,
      ...(hermes.online ? { installId: hermes.installId } : { error: 'connect ECONNREFUSED' }),
    }))
    return { agents, sources, primaryConnectionId: this.connections[0]!.id }
  }

  async routes(): Promise<Route[]> {
    const { agents } = await this.agents()
    return agents.map(({ connectionId, connectionKind, profile }) => ({
      connectionId,
      mode: connectionKind === 'local' ? 'local' : 'remote',
      profile,
      targetProfile: profile,
    }))
  }
}
