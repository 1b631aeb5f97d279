import { signal } from '@preact/signals'
import { logFailure } from '../core/errors'
import type { Dispose } from '../core/lifetime'
import { homeOfBackend, profileAt } from '../gateway/placement'
import type { Params } from '../gateway/transport'
import type { HostGateway } from './sdk'

/**
 * Desktop's own socket to the `default` profile's backend, kept from a moment when it was in front. It brings events
 * whichever bot is in front later, and costs no dialling.
 */
export class KeptGateway {
  readonly open = signal(false)
  /** Settles when the gateway last offered has been kept or turned down. */
  checked: Promise<unknown> = Promise.resolve()
  private gateway: HostGateway | undefined
  private readonly offered = new WeakSet<HostGateway>()
  private unwatch: Dispose | undefined
  private disposed = false

  /** `changed` is called when the socket drops or comes back. */
  constructor(private readonly changed: () => void) {}

  /** Desktop's state names the front profile a moment late, so the backend itself is asked whose it is. */
  offer(gateway: HostGateway | null | undefined): void {
    if (gateway?.connectionState !== 'open' || this.usable() || this.offered.has(gateway)) return
    this.offered.add(gateway)
    this.checked = homeOfBackend(gateway).then(
      (home) => profileAt(home) === 'default' && !this.disposed && this.keep(gateway),
      (error: unknown) => {
        this.offered.delete(gateway)
        logFailure('Could not identify a backend')(error)
      },
    )
  }

  usable(): boolean {
    return this.gateway?.connectionState === 'open'
  }

  request(method: string, params: Params, timeoutMs?: number): Promise<unknown> | undefined {
    return this.usable() ? this.gateway?.request(method, params, timeoutMs) : undefined
  }

  dispose(): void {
    this.disposed = true
    this.unwatch?.()
  }

  private keep(gateway: HostGateway): void {
    this.unwatch?.()
    if (this.gateway) this.offered.delete(this.gateway)
    this.gateway = gateway
    this.open.value = this.usable()
    this.unwatch = gateway.onState?.(() => {
      if (this.open.peek() === this.usable()) return
      this.open.value = this.usable()
      this.changed()
    })
  }
}
