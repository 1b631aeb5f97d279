import { computed, effect, type ReadonlySignal, signal, untracked } from '@preact/signals'
import { type Clock, sleep } from '../core/clock'
import { Emitter, Lifetime } from '../core/lifetime'
import type { GatewayEvent, Params, Socket, Transport } from '../gateway/transport'
import type { Front } from './front'
import { KeptGateways } from './kept-gateways'
import { RoutedSocket } from './routed-socket'
import type { Host, Route } from './sdk'

export interface Source {
  id: string
  label: string
  /** `local`, `remote`, `ssh`, or a kind that is newer than Muster. */
  kind: string
  primary: boolean
}

const SWITCH_TIMEOUT_MS = 30_000

/** One of Desktop's connections, kept working whichever bot is in front. */
export class DesktopTransport implements Transport {
  readonly id: string
  readonly launchProfile = 'default'
  readonly reachable: ReadonlySignal<boolean>
  readonly dormant = signal(false)
  private readonly lifetime = new Lifetime()
  private readonly events = new Emitter<GatewayEvent>()
  private readonly reconnects = new Emitter<void>()
  readonly onEvent = this.events.on
  readonly onReconnect = this.reconnects.on
  private readonly kept = this.lifetime.own(new KeptGateways(this.reconnects.emit))
  private readonly routed = new Map<string, RoutedSocket>()
  private readonly awake = new Set<string>()

  constructor(
    public source: Source,
    private readonly host: Host,
    private readonly front: Front,
    private readonly clock: Clock,
    readonly profileNames: () => Promise<string[] | undefined>,
  ) {
    this.id = source.id
    // Dialling these starts a Hermes, over SSH or on this computer.
    this.dormant.value = !source.primary && (source.kind === 'ssh' || source.kind === 'local')
    this.reachable = computed(
      () => this.kept.open.value.includes(this.launchProfile) || !this.inFront() || front.socketState.value === 'open',
    )
    this.lifetime.add(
      host.onEvent('*', (event) => {
        if ((event.connectionId || front.primaryId.peek()) !== this.id) return
        // A socket that is not retained greets us anew for every call, which is no news.
        const retained = () =>
          this.routed.get(event.profile ?? '')?.steady() ?? [...this.routed.values()].some((socket) => socket.steady())
        if (event.type === 'gateway.ready' && retained()) this.reconnects.emit()
        this.events.emit(event)
      }),
      effect(() => {
        if (!this.inFront() || front.socketState.value !== 'open') return
        this.awake.add(front.profile.value)
        this.dormant.value = false
        void this.frontSocketReady().then(() => this.keepFrontGateway())
      }),
    )
  }

  get label(): string {
    return this.source.label
  }

  readonly main: Socket = this.guarded({
    request: async (method, params, timeoutMs) => {
      await this.frontSocketReady()
      const launch = this.launchProfile
      const socket = this.kept.use(launch) ?? (this.isFrontSocket() ? this.host : this.routedTo(launch))
      return socket.request(method, params, timeoutMs)
    },
    hold: () => () => {},
    steady: () => this.kept.has(this.launchProfile),
  })

  backend(profile: string): Socket | undefined {
    if (!this.host.requestProfile) return undefined
    this.dormant.value = false
    return this.guarded({
      request: async (method, params, timeoutMs) => {
        if (!this.kept.has(profile)) {
          await this.frontSocketReady()
          this.keepFrontGateway()
          await this.kept.checked
        }
        return (this.kept.use(profile) ?? this.routedTo(profile)).request(method, params, timeoutMs)
      },
      hold: () => (this.kept.has(profile) ? () => {} : this.routedTo(profile).hold()),
      steady: () => this.kept.has(profile) || this.routedTo(profile).steady(),
    })
  }

  route(profile: string): Route {
    const mode = this.source.kind === 'local' ? 'local' : 'remote'
    return { connectionId: this.id, mode, profile, targetProfile: profile }
  }

  async bringToFront(profile: string): Promise<Socket> {
    const { front, host } = this
    const arrived = (): boolean => front.profile.value === profile && front.socketState.value === 'open'
    if (!untracked(arrived)) host.newChat?.(profile)
    const waiting = this.lifetime.child()
    await new Promise<void>((resolve, reject) => {
      waiting.add(
        this.clock.after(SWITCH_TIMEOUT_MS, () => reject(new Error(`Desktop did not switch to ${profile}.`))),
        effect(() => void (arrived() && resolve())),
      )
    }).finally(waiting.dispose)
    const request = async (method: string, params: Params): Promise<unknown> => {
      if (!untracked(arrived)) throw new Error(`Desktop has switched away from ${profile}.`)
      return host.request(method, params)
    }
    return this.guarded({ request, hold: () => () => {}, steady: () => false })
  }

  isAwake(profile: string): boolean {
    return this.awake.has(profile)
  }

  dispose(): void {
    this.lifetime.dispose()
  }

  private inFront(): boolean {
    return this.front.connectionId.value === this.id
  }

  /** `activeConnectionId` changes in the same step as the socket. The atoms follow later. */
  private isFrontSocket(): boolean {
    return (this.host.activeConnectionId?.() || this.front.primaryId.peek()) === this.id
  }

  /** While Desktop starts, it reports its socket open a moment before plugins can use it. */
  private async frontSocketReady(): Promise<void> {
    for (let waited = 0; this.host.getGateway?.() === null && waited < SWITCH_TIMEOUT_MS; waited += 10) {
      await sleep(this.clock, 10)
    }
  }

  private keepFrontGateway(): void {
    if (!this.lifetime.ended && this.isFrontSocket()) this.kept.offer(this.host.getGateway?.())
  }

  private routedTo(profile: string): RoutedSocket {
    const { requestProfile } = this.host
    if (!requestProfile) throw new Error(`This Hermes Desktop cannot reach ${this.label}. Run hermes update.`)
    const socket =
      this.routed.get(profile) ??
      this.lifetime.own(new RoutedSocket({ ...this.host, requestProfile }, this.route(profile)))
    this.routed.set(profile, socket)
    return socket
  }

  /** Once Muster is unloaded, or the connection removed, nothing more may be sent: the next Muster would send it too. */
  private guarded(socket: Socket): Socket {
    return {
      request: async (method, params, timeoutMs) => {
        if (this.lifetime.ended) throw new Error(`${this.label} is no longer connected.`)
        return socket.request(method, params, timeoutMs)
      },
      hold: () => (this.lifetime.ended ? () => {} : socket.hold()),
      steady: () => socket.steady(),
    }
  }
}
