import { signal } from '@preact/signals'
import { logFailure } from '../core/errors'
import type { Dispose } from '../core/lifetime'
import { homeOfBackend, profileAt } from '../gateway/placement'
import type { HostGateway } from './sdk'

interface Kept {
  gateway: HostGateway
  unwatch?: Dispose
  used?: boolean
}

/**
 * Desktop's own sockets on one connection, each kept from a moment when it was in front. Such a socket brings events
 * whichever bot is in front later, costs no dialling, and takes no stream away from a chat that Desktop shows.
 */
export class KeptGateways {
  /** The profiles whose kept socket is open. */
  readonly open = signal<readonly string[]>([])
  /** Settles when the gateway last offered has been identified. */
  checked: Promise<unknown> = Promise.resolve()
  private readonly kept = new Map<string, Kept>()
  private readonly offered = new WeakSet<HostGateway>()
  private disposed = false

  /** `changed` is called when a socket that has been used drops or comes back. */
  constructor(private readonly changed: () => void) {}

  /** Desktop's state names the front profile a moment late, so the backend itself is asked whose it is. */
  offer(gateway: HostGateway | null | undefined): void {
    if (gateway?.connectionState !== 'open' || this.offered.has(gateway)) return
    this.offered.add(gateway)
    this.checked = homeOfBackend(gateway).then(
      (home) => this.keep(profileAt(home), gateway),
      (error: unknown) => {
        this.offered.delete(gateway)
        logFailure('Could not identify a backend')(error)
      },
    )
  }

  has(profile: string): boolean {
    return this.kept.get(profile)?.gateway.connectionState === 'open'
  }

  use(profile: string): HostGateway | undefined {
    const kept = this.has(profile) ? this.kept.get(profile) : undefined
    if (kept) kept.used = true
    return kept?.gateway
  }

  dispose(): void {
    this.disposed = true
    for (const { unwatch } of this.kept.values()) unwatch?.()
  }

  private keep(profile: string, gateway: HostGateway): void {
    if (this.disposed || this.has(profile)) return
    const old = this.kept.get(profile)
    old?.unwatch?.()
    if (old) this.offered.delete(old.gateway)
    const kept: Kept = { gateway }
    const update = (): void => {
      if (this.open.peek().includes(profile) === this.has(profile)) return
      this.open.value = [...this.kept.keys()].filter((name) => this.has(name))
      if (kept.used) this.changed()
    }
    this.kept.set(profile, kept)
    kept.unwatch = gateway.onState?.(update)
    update()
  }
}
