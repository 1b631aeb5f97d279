import type { Dispose } from '../core/lifetime'
import type { GatewayEvent, Params } from '../gateway/transport'

/**
 * The parts of Desktop's plugin SDK that Muster uses. Whatever some Desktop lacks is optional, and so gets probed.
 * Upstream: apps/desktop/src/sdk/index.ts.
 */

export interface Atom<T> {
  get(): T
  listen(listener: (value: T) => void): Dispose
}

export interface Route {
  connectionId: string
  mode: 'local' | 'remote'
  profile: string
  targetProfile: string
}

export interface HostGateway {
  connectionState: string
  request(method: string, params: Params, timeoutMs?: number): Promise<unknown>
  onState?(listener: (state: string) => void): Dispose
}

export interface HostEvent extends GatewayEvent {
  /** Absent for the primary connection. */
  connectionId?: string
  /** For an event without a session, the profile whose socket it came on. */
  profile?: string
}

export interface OpenSessionOptions {
  profile: string
  route?: Route
  intent: 'main' | 'tab' | 'in-place'
  awaitHydration: boolean
  expectHistory: boolean
  keepAllProfilesScope: boolean
}

export interface Toast {
  kind: 'info' | 'success' | 'warning' | 'error'
  message: string
  title?: string
  action?: { label: string; onClick(): void }
}

export interface Host {
  state: {
    gateway?: Atom<string>
    profile?: Atom<string>
    connectionId?: Atom<string | null>
    activeSessionId?: Atom<string | null>
    focusedSessionId?: Atom<string | null>
    focusedStoredSessionId?: Atom<string | null>
    focusedSessionProfile?: Atom<string>
    focusedSessionOwner?: Atom<{ connectionId: string; profile: string } | null>
    busyBySession?: Atom<Record<string, boolean>>
  }
  request(method: string, params: Params, timeoutMs?: number): Promise<unknown>
  onEvent(type: '*', listener: (event: HostEvent) => void): Dispose
  notify?(toast: Toast): void
  navigate?(path: string): void
  status?(): Promise<{ version?: string }>
  getGateway?(): HostGateway | null
  requestProfile?(route: Route, method: string, params: Params, timeoutMs?: number, options?: object): Promise<unknown>
  retainProfile?(route: Route, options?: object): Promise<Dispose>
  warmAgent?(connectionId: string, profile: string): void
  ensureAgent?(connectionId: string, profile: string): Promise<void>
  activeConnectionId?(): string | null
  connections?(): Promise<unknown>
  agents?(): Promise<unknown>
  newChat?(profile: string | Route): void
  openSession?(storedId: string, options: OpenSessionOptions): Promise<void>
  openWorkspace?(id: string, options: { title: string; render(): unknown; onClose(): void }): Dispose
  paneVisibility?(paneId: string): Atom<boolean>
  revealPane?(paneId: string): void
  pluginDecisions?: Atom<Record<string, boolean>>
}

export interface Sdk {
  host: Host
}

export interface Contribution {
  id: string
  area: string
  title?: string
  order?: number
  data?: object
  render?(): unknown
}

export interface PluginContext {
  register(contribution: Contribution): Dispose
  onDispose?(dispose: Dispose): void
  os?: { openExternal?(url: string): Promise<boolean> }
}
