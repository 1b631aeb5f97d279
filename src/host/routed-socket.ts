import { logFailure } from '../core/errors'
import type { Dispose } from '../core/lifetime'
import type { Params, Socket } from '../gateway/transport'
import type { Host, Route } from './sdk'

/** A turn is something that the user asked for, so newer Desktops must not put off its backend's start. */
const URGENT = { spawnPriority: 'foreground' }

/**
 * One profile's backend, reached without bringing it to the front. Unless held, Desktop closes it after each call.
 * Where the route rides the primary socket, its profile replaces the caller's: apps/desktop/src/store/gateway.ts.
 */
export class RoutedSocket implements Socket {
  private holds = 0
  private retained: Dispose | undefined
  private retaining = false

  constructor(
    private readonly host: Host & Required<Pick<Host, 'requestProfile'>>,
    private readonly route: Route,
  ) {}

  request(method: string, params: Params, timeoutMs?: number): Promise<unknown> {
    return this.host.requestProfile(this.route, method, params, timeoutMs, URGENT)
  }

  hold(): Dispose {
    // Desktop 0.20.4 cannot retain, but keeps a warmed socket while a session on it is busy. It may drop one before
    // the turn's first event or after its last, so such a socket never counts as steady.
    if (!this.host.retainProfile) this.host.warmAgent?.(this.route.connectionId, this.route.profile)
    else if (!this.retained && !this.retaining) void this.retain()
    this.holds++
    return () => {
      this.holds--
      this.letGoIfUnused()
    }
  }

  steady(): boolean {
    return this.retained !== undefined
  }

  dispose(): void {
    this.holds = Number.NEGATIVE_INFINITY
    this.letGoIfUnused()
  }

  private async retain(): Promise<void> {
    this.retaining = true
    this.retained = await this.host
      .retainProfile?.(this.route, URGENT)
      .catch(logFailure('Could not keep a socket open'))
    this.retaining = false
    this.letGoIfUnused()
  }

  private letGoIfUnused(): void {
    if (this.holds > 0) return
    this.retained?.()
    this.retained = undefined
  }
}
