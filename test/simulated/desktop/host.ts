import { type Params, without } from '../gateway/wire'
import type { Route } from './connection'
import type { SimulatedDesktop } from './desktop'
import type { OpenOptions } from './navigation'
import type { WorkspaceOptions } from './panes'
import type { Toast } from './toasts'

/** A bare name is good only while the sole connection is the local one, and finding that out costs a listing. */
export async function resolveRoute(
  { roster }: SimulatedDesktop,
  route: Route | string,
): Promise<[string | null, string]> {
  if (typeof route !== 'string') return [route.connectionId, route.profile]
  const { sources } = await roster.agents()
  const profile = route.trim() || 'default'
  if (sources.length === 1 && sources[0]!.kind === 'local') return [null, profile]
  throw new Error(`Profile "${profile}" requires a route descriptor from host.profileRoutes()`)
}

/** `host` as Desktop 0.20.4 has it. */
export function classicHost(desktop: SimulatedDesktop) {
  const { sockets, navigation, roster, toasts, panes, state } = desktop
  const ignoreFailure = (work: Promise<unknown>) => void work.catch(() => {})
  const frontHermes = () => sockets.connection(sockets.front.connectionId).hermes
  return {
    state: without(state, 'focusedSessionOwner'),
    onEvent: desktop.events.on.bind(desktop.events),
    request: (method: string, params?: Params) => sockets.front.client.request(method, params),
    requestProfile: async (route: Route | string, method: string, params: Params = {}) =>
      sockets.request(...(await resolveRoute(desktop, route)), method, params),
    getGateway: () => sockets.front.client,
    activeConnectionId: () => sockets.front.connectionId,
    connections: async (): Promise<any> => roster.registry(),
    agents: () => roster.agents(),
    profileRoutes: () => roster.routes(),
    warmProfile: (profile: string) => ignoreFailure(sockets.warm(null, profile)),
    warmAgent: (connectionId: string | null, profile: string) => ignoreFailure(sockets.warm(connectionId, profile)),
    ensureAgent: (connectionId: string | null, profile: string) => navigation.activate(connectionId, profile),
    openSession: (storedId: string, options?: OpenOptions) => navigation.openSession(storedId, options),
    newChat: (profile?: string | null) =>
      ignoreFailure(navigation.newChat(null, profile?.trim() || state.profile.get())),
    deleteProfile: async (profile: string) => navigation.deleteProfile(sockets.front.connectionId, profile.trim()),
    openWorkspace: (id: string, options: WorkspaceOptions) => panes.openWorkspace(id, options),
    paneVisibility: (id: string) => panes.visible(id),
    notify: (toast: Toast) => toasts.raise(toast),
    notifyError: (error: unknown, title: string) => toasts.raiseError(error, title),
    navigate: (path: string) => void desktop.visited.push(path),
    logs: async () => ({ lines: [] }),
    restartGateway: async () => {},
    async status() {
      if (!frontHermes().online) throw new Error('connect ECONNREFUSED')
      return { version: frontHermes().kind.version, gateway_running: false }
    },
  }
}

/** Before routing and workspace tabs. */
export function olderHost(desktop: SimulatedDesktop) {
  const host = classicHost(desktop)
  const routing = ['requestProfile', 'getGateway', 'agents', 'connections', 'profileRoutes', 'activeConnectionId']
  const lacking = [...routing, 'warmAgent', 'ensureAgent', 'openWorkspace', 'paneVisibility']
  return { ...without(host, ...lacking), state: without(host.state, 'connectionId') }
}
