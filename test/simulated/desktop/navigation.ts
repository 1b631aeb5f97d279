import { sleep } from '../gateway/clock'
import type { Route } from './connection'
import type { SimulatedDesktop } from './desktop'
import { HOME_TABS } from './panes'

export interface OpenOptions {
  profile?: string | null
  /** Only newer Desktops read it. */
  route?: Route
  awaitHydration?: boolean
  expectHistory?: boolean
  hydrationTimeoutMs?: number
  [other: string]: unknown
}

const superseded = () => new Error('Session open was superseded by a newer selection.')

/** Moves the window between profiles and chats. The last request wins. */
export class Navigation {
  private switches = 0
  private opens = 0

  constructor(private readonly desktop: SimulatedDesktop) {}

  /** Makes a profile's socket the one that `host.request` uses. Idle pooled sockets close. */
  async activate(connectionId: string | null, profile: string) {
    const { desktop } = this
    const turn = ++this.switches
    const { line, release } = await desktop.sockets.lease(connectionId, profile)
    if (turn === this.switches) {
      line.warm = true
      desktop.sockets.front = line
      desktop.state.connectionId.set(desktop.sockets.connection(connectionId).id)
      desktop.state.gateway.set(line.client.connectionState)
      desktop.state.profile.set(profile)
    }
    release()
    desktop.prune()
  }

  async newChat(connectionId: string | null, profile: string) {
    const { sockets, chat, panes } = this.desktop
    const turn = ++this.opens
    if (!this.isFront(connectionId, profile)) await this.activate(connectionId, profile)
    if (turn !== this.opens) return
    chat.startDraft(sockets.front, profile)
    this.desktop.prune()
    panes.show(HOME_TABS.main)
  }

  async openSession(storedId: string, options: OpenOptions = {}) {
    const { sockets, chat, panes, state, openedSessions, generation } = this.desktop
    const turn = ++this.opens
    const route = generation === 'newer' ? options.route : undefined
    const profile = route?.profile ?? (options.profile?.trim() || state.profile.get())
    openedSessions.push({ storedId, ...options })
    // Without a route, a profile other than the one in front is looked for on the primary connection.
    if (!route && profile !== state.profile.get()) await this.activate(null, profile)
    const lease = route && (await sockets.lease(route.connectionId, profile))
    const line = lease?.line ?? sockets.front
    if (lease) line.warm = true
    lease?.release()
    if (turn !== this.opens) throw superseded()
    panes.show(HOME_TABS.main)
    const opening = chat.open(line, profile, storedId)
    this.desktop.prune()
    if (!options.awaitHydration) return
    const hydrated = (await opening) && (!options.expectHistory || chat.view.get().messages.length > 0)
    if (!hydrated && turn === this.opens) await sleep(options.hydrationTimeoutMs ?? 20_000)
    if (turn !== this.opens) throw superseded()
    if (!hydrated) throw new Error(`Timed out loading ${profile}'s session history.`)
  }

  async deleteProfile(connectionId: string | null, profile: string) {
    const { sockets } = this.desktop
    if (!profile) throw new Error('deleteProfile: profile name required')
    if (profile === 'default') throw new Error('The default profile cannot be deleted.')
    const connection = sockets.connection(connectionId)
    await sleep(0)
    if (!connection.hermes.online) throw new Error('connect ECONNREFUSED')
    if (!connection.hermes.profiles.has(profile)) throw new Error(`404: Profile '${profile}' does not exist.`)
    if (this.isFront(connectionId, profile)) await this.newChat(null, 'default')
    for (const line of sockets.lines) {
      if (line.profile === profile && sockets.connection(line.connectionId) === connection) sockets.drop(line)
    }
    connection.hermes.deleteProfile(profile)
  }

  private isFront(connectionId: string | null, profile: string) {
    const { sockets, state } = this.desktop
    return profile === state.profile.get() && sockets.connection(connectionId).id === state.connectionId.get()
  }
}
