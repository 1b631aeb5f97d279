import type { Contribution } from './contributions'
import type { SimulatedDesktop } from './desktop'

export interface Plugin {
  id: string
  name?: string
  register(ctx: any): void
}

export type KeyValueStore = Pick<Storage, 'getItem' | 'setItem' | 'removeItem'>

export function memoryStore(): KeyValueStore {
  const items = new Map<string, string>()
  return {
    getItem: (key) => items.get(key) ?? null,
    setItem: (key, value) => void items.set(key, value),
    removeItem: (key) => void items.delete(key),
  }
}

function pluginStorage(store: KeyValueStore, prefix: string) {
  return {
    get(key: string, fallback: unknown) {
      const raw = store.getItem(prefix + key)
      try {
        return raw === null ? fallback : JSON.parse(raw)
      } catch {
        return fallback
      }
    },
    set(key: string, value: unknown) {
      try {
        store.setItem(prefix + key, JSON.stringify(value))
      } catch {
        // Desktop swallows quota errors too.
      }
    },
    remove: (key: string) => store.removeItem(prefix + key),
  }
}

/** The `ctx` of one plugin. Its disposers collect in `disposers`. */
export function createContext(desktop: SimulatedDesktop, id: string, disposers: (() => void)[]) {
  const source = `plugin:${id}`
  const track = (dispose: () => void) => {
    disposers.push(dispose)
    return dispose
  }
  const register = (it: Contribution) => track(desktop.contributions.register({ ...it, id: `${id}:${it.id}`, source }))
  const recorder = (log: string[]) => async (text: string) => log.push(text) > 0

  const ctx = {
    source,
    register,
    registerMany(contributions: Contribution[]) {
      const removers = contributions.map(register)
      return () => {
        for (const remove of removers) remove()
      }
    },
    onDispose: (dispose: () => void) => void track(dispose),
    storage: pluginStorage(desktop.localStorage, `hermes.plugin.${id}.`),
    os: {
      notify(notification: SimulatedDesktop['osNotifications'][number]) {
        if (desktop.away && Date.now() >= desktop.hushedUntil) desktop.osNotifications.push(notification)
      },
      openExternal: recorder(desktop.openedUrls),
      revealPath: recorder(desktop.revealedPaths),
      writeClipboard: recorder(desktop.clipboard),
    },
    rest: (path: string) => Promise.reject(new Error(`404: /api/plugins/${id}${path}`)),
    socket: () => () => {},
    i18n: { register: () => () => {}, t: (key: string) => key },
  }
  if (desktop.generation !== 'newer') return ctx

  return {
    ...ctx,
    onEvent: (...args: Parameters<SimulatedDesktop['events']['on']>) => track(desktop.events.on(...args)),
    setTimeout(action: () => void, ms: number) {
      const timer = setTimeout(action, ms)
      return track(() => clearTimeout(timer))
    },
    setInterval(action: () => void, ms: number) {
      const timer = setInterval(action, ms)
      return track(() => clearInterval(timer))
    },
    addEventListener(target: EventTarget, ...args: Parameters<EventTarget['addEventListener']>) {
      target.addEventListener(...args)
      return track(() => target.removeEventListener(...args))
    },
  }
}
