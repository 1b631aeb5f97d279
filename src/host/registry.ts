import { batch, signal } from '@preact/signals'
import * as v from 'valibot'
import type { Clock } from '../core/clock'
import { logFailure, messageOf } from '../core/errors'
import { freshRuns, SharedRuns } from '../core/queue'
import type { Front } from './front'
import type { Host } from './sdk'
import { DesktopTransport, type Source } from './transport'

const Row = v.object({ id: v.string(), label: v.string(), kind: v.string(), primary: v.optional(v.boolean(), false) })

/** An array on newer Desktops (apps/desktop/src/sdk/index.ts); on 0.20.4 the registry itself. */
const Sources = v.union([
  v.array(Row),
  v.pipe(
    v.object({ primary: v.string(), connections: v.array(Row) }),
    v.transform(({ primary, connections }) => connections.map((row) => ({ ...row, primary: row.id === primary }))),
  ),
])

const Agents = v.object({
  agents: v.array(v.object({ connectionId: v.string(), profile: v.string() })),
  sources: v.array(
    v.object({ connectionId: v.string(), installId: v.nullish(v.string()), error: v.nullish(v.string()) }),
  ),
})
type Agents = v.InferOutput<typeof Agents>

const ONLY_SOURCE: Source = { id: 'local', label: 'this computer', kind: 'local', primary: true }

/** The connections in Desktop's Settings, the primary one first. */
export class Registry {
  readonly transports = signal<readonly DesktopTransport[]>([])
  /** Why the connections could not be read. Those known before are kept. */
  readonly problem = signal<string | undefined>(undefined)
  private sources: Source[] = []
  /** Second addresses of a machine that is already listed. */
  private twins = new Set<string>()
  private readonly listings = new SharedRuns<Agents | undefined>()
  private disposed = false

  constructor(
    private readonly host: Host,
    private readonly front: Front,
    private readonly clock: Clock,
  ) {}

  /** No event announces a change in Settings. This asks only Desktop itself, so it is quick. */
  readonly refresh = freshRuns(async () => {
    const known = this.sources.map((source) => source.id).join()
    try {
      this.sources = await this.readSources()
      this.problem.value = undefined
    } catch (error) {
      this.problem.value = `Could not read Desktop's connections: ${messageOf(error)}`
    }
    this.publish()
    if (this.sources.length > 1 && this.sources.map((source) => source.id).join() !== known) {
      this.agents().catch(logFailure('Could not list the bots of every connection'))
    }
  })

  find(id: string): DesktopTransport | undefined {
    return this.transports.peek().find((transport) => transport.id === id)
  }

  dispose(): void {
    this.disposed = true
    this.publish()
  }

  private async readSources(): Promise<Source[]> {
    const listed = await this.host.connections?.().catch((error: unknown) => {
      if (!messageOf(error).includes('no connection registry')) throw error
    })
    return listed ? v.parse(Sources, listed).sort((a, b) => Number(b.primary) - Number(a.primary)) : [ONLY_SOURCE]
  }

  /** Desktop waits for its slowest connection before it answers this, so nothing that is on screen waits for it. */
  private agents(): Promise<Agents | undefined> {
    return this.listings.run('', async () => {
      if (!this.host.agents || this.sources[0] === ONLY_SOURCE) return undefined
      const listing = v.parse(Agents, await this.host.agents())
      const machines = this.sources.map(({ id }) => listing.sources.find((row) => row.connectionId === id)?.installId)
      const twins = this.sources.filter((_, at) => machines[at] && machines.indexOf(machines[at]) < at)
      this.twins = new Set(twins.map((source) => source.id))
      this.publish()
      return listing
    })
  }

  private async profileNames(id: string): Promise<string[] | undefined> {
    const listing = await this.agents()
    const names = listing?.agents.filter((agent) => agent.connectionId === id).map((agent) => agent.profile)
    const error = listing?.sources.find((source) => source.connectionId === id)?.error
    if (error && error !== 'connect-on-demand') throw new Error(error)
    return names?.length ? names : undefined
  }

  private publish(): void {
    const known = this.transports.peek()
    const wanted = this.disposed ? [] : this.sources.filter((source) => !this.twins.has(source.id))
    batch(() => {
      this.front.primaryId.value = wanted[0]?.id ?? this.front.primaryId.peek()
      const next = wanted.map((source) => {
        const kept = known.find((transport) => transport.id === source.id)
        if (kept) kept.source = source
        return (
          kept ?? new DesktopTransport(source, this.host, this.front, this.clock, () => this.profileNames(source.id))
        )
      })
      for (const transport of known) if (!next.includes(transport)) transport.dispose()
      if (next.length !== known.length || next.some((transport, at) => transport !== known[at]))
        this.transports.value = next
    })
  }
}
