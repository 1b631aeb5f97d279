import { setTimeout as sleep } from 'node:timers/promises'
import { type Address, fetchText, type RestRequest } from '../live/backend'
import type { Pool } from './pool'
import type { Remote } from './remote'
import type { Traffic } from './traffic'

interface Scope {
  connectionId?: string
  profile?: string
}

const FIRST_DIAL_MS = 45_000
/** The launch profile's backend answers these for any profile, so they start no other. */
const SHARED_PATHS = /^\/api\/(profiles|config|env|model|skills|tools|actions|mcp\/catalog\/install)(\/|$)/

/** The bridge's connection registry and routing: this device, with a backend per profile, and any remotes. */
export function connectionHandlers(pool: Pool, remotes: Record<string, Remote>, traffic: Traffic, closed: AbortSignal) {
  const dials = new Map<string, Promise<void>>()
  let lastUsed = 'local'

  const registry = () => ({
    version: 2,
    primary: 'local',
    launchMode: 'primary',
    lastUsed,
    secureTokenStorage: true,
    connections: [
      { id: 'local', kind: 'local', label: 'This device', tokenSet: false },
      ...Object.values(remotes).map(({ id, label, address }) => {
        return { id, kind: 'remote', label, url: address.baseUrl, authMode: 'token', tokenSet: true }
      }),
    ].map((connection) => ({ ...connection, tokenPreview: null, headerNames: [] })),
  })

  /** Desktop keeps trying a remote that it has not reached yet, and whatever needs that remote waits meanwhile. */
  async function reach(address: Address, deadline = Date.now() + FIRST_DIAL_MS): Promise<void> {
    try {
      await fetchText(address, { path: '/api/status', timeoutMs: 5000 })
    } catch (error) {
      if (Date.now() > deadline) throw new Error(`Hermes backend did not become ready: ${error}`)
      await sleep(500, null, { signal: closed })
      await reach(address, deadline)
    }
  }

  async function describe(scope: Scope) {
    const connectionId = scope.connectionId || 'local'
    const profile = scope.profile || 'default'
    const common = { connectionId, authMode: 'token', logs: [], isFullscreen: false, isVisible: true }
    if (connectionId === 'local') {
      const named = profile !== 'default' && { profile }
      return { ...common, ...(await pool.ensure(profile)), ...named, mode: 'local', source: 'local' }
    }
    const address = remotes[connectionId]?.address
    if (!address) throw new Error(`No connection with id "${connectionId}".`)
    const key = `${connectionId}:${profile}`
    if (!dials.has(key)) dials.set(key, reach(address))
    await dials.get(key)?.catch((error) => {
      dials.delete(key)
      throw error
    })
    const remote = { mode: 'remote', remoteKind: 'url', remoteHost: new URL(address.baseUrl).host, sharedRemote: true }
    return { ...common, ...address, ...remote, profile, source: `registry:${connectionId}` }
  }

  const socketUrl = (scope: Scope) =>
    describe(scope).then(
      ({ mode, wsUrl }) => ({
        ok: true,
        wsUrl: mode === 'remote' ? `${wsUrl}&profile=${scope.profile || 'default'}` : wsUrl,
      }),
      (error) => ({ ok: false, error: error.message }),
    )

  async function rest(scope: Scope, request: RestRequest) {
    const address = await describe(scope)
    return JSON.parse((await traffic.meterRest(request, () => fetchText(address, request))) || 'null')
  }

  function api(request: RestRequest & Scope) {
    const { connectionId, profile, method = 'GET' } = request
    const url = new URL(request.path, 'http://localhost')
    const changed = /^(DELETE|PATCH)$/.test(method) && url.pathname.match(/^\/api\/profiles\/([^/]+)$/)?.[1]
    if (changed && changed !== 'default' && !(connectionId && connectionId in remotes)) {
      return pool.without(changed, () => rest({ profile: connectionId && profile, connectionId }, request))
    }
    const shared = connectionId ? connectionId !== 'local' : SHARED_PATHS.test(url.pathname)
    if (!shared) return rest(request, request)
    const scoped = profile && (connectionId || (profile !== 'default' && !url.pathname.startsWith('/api/profiles')))
    if (scoped && !url.searchParams.has('profile')) url.searchParams.set('profile', profile)
    return rest({ connectionId }, { ...request, path: url.pathname + url.search })
  }

  async function getAgentRoster() {
    const listings = await Promise.all(
      registry().connections.map(async ({ id: connectionId, kind, label }) => {
        const source = { connectionId, kind, label }
        try {
          const { profiles } = await rest({ connectionId }, { path: '/api/profiles', timeoutMs: 8000 })
          const names: string[] = profiles.map(({ name }: { name: string }) => name)
          return { names, source: { ...source, reachable: true } }
        } catch (error) {
          return { names: [], source: { ...source, reachable: false, error: (error as Error).message } }
        }
      }),
    )
    const agents = listings.flatMap(({ names, source: { connectionId, kind, label } }) =>
      names.map((profile) => {
        const ambiguous = listings.some((other) => other.names !== names && other.names.includes(profile))
        const handle = ambiguous
          ? `${profile}-${
              label
                .toLowerCase()
                .match(/[a-z0-9]+/g)
                ?.join('-') ?? 'connection'
            }`
          : profile
        return { connectionId, connectionKind: kind, connectionLabel: label, profile, handle }
      }),
    )
    return { agents, primaryConnectionId: 'local', sources: listings.map(({ source }) => source) }
  }

  return {
    api,
    getAgentRoster,
    getConnection: (profile?: string) => describe({ profile }),
    getConnectionFor: async (scope: Scope) => ({ ...(await describe(scope)), registryScoped: true }),
    getGatewayWsUrl: (profile?: string) => socketUrl({ profile }),
    getGatewayWsUrlFor: socketUrl,
    getProfileRoutes: async () =>
      (await getAgentRoster()).agents.map(({ connectionId, connectionKind: mode, profile }) => {
        return { connectionId, mode, profile, targetProfile: profile }
      }),
    getConnectionConfig: (profile?: string) => ({ mode: 'local', profile, remoteUrl: '', remoteAuthMode: 'token' }),
    revalidateConnection: () => ({ ok: true, rebuilt: false }),
    touchBackend(scope?: string) {
      pool.touch(scope?.replace('conn:local::', '') ?? '')
      return { ok: true }
    },
    'profile.get': () => ({ profile: null }),
    'connections.list': registry,
    'connections.setLastUsed'(id: string) {
      lastUsed = id
      return { ok: true, registry: registry() }
    },
  }
}
