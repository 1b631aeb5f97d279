import { sleep } from '../gateway/clock'
import { byId, listed, listRow } from '../gateway/stored-sessions'
import type { Params } from '../gateway/wire'
import type { Route } from './connection'
import type { SimulatedDesktop } from './desktop'
import { classicHost, resolveRoute } from './host'

/** `host` as upstream's later `apps/desktop/src/sdk/index.ts` has it. Written from that source, never run against it. */
export function newerHost(desktop: SimulatedDesktop) {
  const { sockets, navigation, roster, panes, state, composer } = desktop
  const classic = classicHost(desktop)

  /** REST calls reach a machine without dialling any bot. */
  async function overRest(route?: Pick<Route, 'connectionId'> | null) {
    const { hermes } = sockets.connection(route?.connectionId ?? sockets.front.connectionId)
    await sleep(0)
    if (!hermes.online) throw new Error('connect ECONNREFUSED')
    return hermes
  }

  const retainProfile = async (route: Route | string) =>
    (await sockets.lease(...(await resolveRoute(desktop, route)))).release

  return {
    ...classic,
    state,
    pluginDecisions: desktop.pluginDecisions,
    request: (method: string, params?: Params, timeoutMs?: number) =>
      sockets.front.client.request(method, params, timeoutMs),
    requestProfile: async (route: Route | string, method: string, params: Params = {}, timeoutMs?: number) =>
      sockets.request(...(await resolveRoute(desktop, route)), method, params, timeoutMs),
    retainProfile,

    /** Does nothing for a bare name or a local route. */
    retainProfileSocket(route: Route | string) {
      if (typeof route === 'string' || route.mode === 'local') return () => {}
      const held = sockets.lease(route.connectionId, route.profile).catch(() => undefined)
      return () => void held.then((lease) => lease?.release())
    },

    async connections() {
      const { connections, primary } = roster.registry()
      return connections.map((row) => ({ ...row, primary: row.id === primary }))
    },

    newChat(target?: Route | string | null) {
      if (!target || typeof target === 'string') return classic.newChat(target)
      navigation.newChat(target.connectionId, target.profile).catch((error) => desktop.errors.push(error))
    },

    deleteProfile: (target: Route | string) =>
      typeof target === 'string'
        ? classic.deleteProfile(target)
        : navigation.deleteProfile(target.connectionId, target.targetProfile),

    revealPane: (id: string) => panes.show(id),
    undismissPane: () => {},

    async listPersistedSessions(route: Route | null, { profile, limit = 200 }: Params) {
      const sessions = listed((await overRest(route)).profile(profile), false)
      return { sessions: sessions.slice(0, limit).map(listRow), total: sessions.length }
    },

    async setPersistedSessionHidden(route: Route | null, { sessionId, profile, hidden }: Params) {
      const session = byId((await overRest(route)).profile(profile), sessionId)
      if (!session) throw new Error('404: Session not found')
      session.hidden = hidden
      return { ok: true, hidden }
    },

    composer: {
      getDraft: async () => composer.text.get(),
      async setDraft(_: string | null, text: string) {
        composer.text.set(text)
        return true
      },
      async insertText(_: string | null, text: string) {
        composer.text.set(composer.text.get() + text)
        return true
      },
      submit(_: string | null, text: string) {
        composer.send(text).catch((error) => desktop.errors.push(error))
        return true
      },
      focus: () => {},
    },
  }
}
