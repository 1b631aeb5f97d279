import type { SimulatedHermes } from '../gateway'
import { Atom } from './atom'
import { Chat } from './chat'
import { Composer } from './composer'
import type { Connection, Generation, TaggedEvent } from './connection'
import { createContext, type KeyValueStore, memoryStore, type Plugin } from './context'
import { Contributions } from './contributions'
import { Events } from './events'
import { Navigation, type OpenOptions } from './navigation'
import { Panes } from './panes'
import { Roster } from './roster'
import { createSdk } from './sdk'
import { type Line, Sockets } from './sockets'
import { Toasts } from './toasts'
import { createState, type WindowState } from './window-state'

const DECISIONS_KEY = 'hermes.desktop.pluginDecisions.v2'

export interface DesktopOptions {
  /** The machine that Desktop runs on: the connection `local`. */
  hermes?: SimulatedHermes
  /** Further connections. Without `hermes`, the first is the primary one. */
  connections?: (Pick<Connection, 'id' | 'hermes'> & Partial<Connection>)[]
  generation?: Generation
  launchProfile?: string
  backendStartMs?: number
  /** Pass the same one to a second Desktop to play a reload or another window. */
  localStorage?: KeyValueStore
  /** Switches bundled Bot Mode on or off in `localStorage`. Left out, nothing is written, which means on. */
  botMode?: boolean
}

/** One Desktop window, without its DOM. */
export class SimulatedDesktop {
  readonly generation: Generation
  readonly localStorage: KeyValueStore
  readonly pluginDecisions: Atom<Record<string, boolean>>
  readonly state: WindowState
  readonly sockets: Sockets
  readonly roster: Roster
  readonly chat: Chat
  readonly sdk: ReturnType<typeof createSdk>
  readonly contributions = new Contributions()
  readonly panes = new Panes(this.contributions)
  readonly toasts = new Toasts()
  readonly composer = new Composer(this)
  readonly navigation = new Navigation(this)
  readonly events = new Events((error) => this.errors.push(error))
  /** OS notifications go out only while the user is away. */
  away = false
  /** None goes out for a while after any socket has opened. */
  hushedUntil = 0

  /** What happened, oldest first. */
  readonly osNotifications: { title: string; body?: string; onActivate?: () => void }[] = []
  readonly openedSessions: (OpenOptions & { storedId: string })[] = []
  readonly visited: string[] = []
  readonly openedUrls: string[] = []
  readonly revealedPaths: string[] = []
  readonly clipboard: string[] = []
  /** What plugin code threw where Desktop carries on. */
  readonly errors: unknown[] = []
  /** Desktop chimes for every finished turn that it hears of, hidden ones too. */
  chimes = 0

  private readonly loaded = new Map<string, (() => void)[]>()
  /** The socket that each busy session was heard on, by live id. */
  private readonly working = new Map<string, Line>()
  private readonly storedIds = new Map<string, string>()

  constructor(options: DesktopOptions) {
    const { hermes, generation = '0.20.4', launchProfile = 'default', backendStartMs = 0 } = options
    const connections: Connection[] = [
      ...(hermes ? [{ id: 'local', label: 'This device', kind: 'local' as const, hermes }] : []),
      ...(options.connections ?? []).map((it) => ({ label: it.id, kind: 'remote' as const, ...it })),
    ]
    this.generation = generation
    this.localStorage = options.localStorage ?? memoryStore()
    this.pluginDecisions = new Atom(JSON.parse(this.localStorage.getItem(DECISIONS_KEY) ?? '{}'))
    if (options.botMode !== undefined) this.setBotMode(options.botMode)
    this.state = createState(launchProfile, connections[0]!.id)
    this.roster = new Roster(connections)
    this.sockets = new Sockets({
      connections,
      launchProfile,
      backendStartMs,
      ridesPrimary: generation === 'newer',
      onEvent: (event, line) => this.hear(event, line),
      onState: (line) => this.socketChanged(line),
    })
    this.chat = new Chat(this.sockets.primary)
    this.chat.view.listen(() => this.publishFocus())
    this.sdk = createSdk(this)
    this.sockets.primary.client.connectOrRetry()
  }

  /** Registers a plugin, after disposing of a loaded one with its id. */
  load(plugin: Plugin) {
    this.unload(plugin.id)
    const disposers: (() => void)[] = []
    this.loaded.set(plugin.id, disposers)
    plugin.register(createContext(this, plugin.id, disposers))
  }

  /** Disposes of one plugin, or all. What it did not hand to `ctx` stays behind: see `leftovers()`. */
  unload(id?: string) {
    for (const [loadedId, disposers] of this.loaded) {
      if (id && id !== loadedId) continue
      this.loaded.delete(loadedId)
      for (const dispose of disposers) dispose()
    }
  }

  /** All zero once a tidy plugin is unloaded. */
  leftovers() {
    const atoms = [...Object.values(this.state), ...this.panes.visibility.values(), this.pluginDecisions]
    return {
      eventSubscriptions: this.events.count,
      atomListeners: atoms.reduce((sum, atom) => sum + atom.listenerCount, 0),
      contributions: this.contributions.all.get().length,
      heldSockets: this.sockets.lines.filter((line) => line.leases).length,
    }
  }

  /** Closes the window. */
  close() {
    this.unload()
    this.sockets.close()
  }

  setBotMode(on: boolean) {
    const decisions = { ...this.pluginDecisions.get(), 'hermes-bots': on }
    this.localStorage.setItem(DECISIONS_KEY, JSON.stringify(decisions))
    this.pluginDecisions.set(decisions)
  }

  /** As when the user picks another profile: its socket comes to the front, with a blank draft. */
  switchTo(profile: string, connectionId: string | null = null) {
    return this.navigation.newChat(connectionId, profile)
  }

  /** Runs the palette command with this label or id. */
  runCommand(labelOrId: string) {
    const command = this.contributions.inArea('palette').find(({ data }) => [data.label, data.id].includes(labelOrId))
    if (!command) throw new Error(`No palette command "${labelOrId}"`)
    return command.data.run()
  }

  /** Runs the keybind for a combination such as `mod+shift+r`, and says whether there was one. */
  pressKey(combo: string): boolean {
    const keybind = this.contributions.inArea('keybinds').find(({ data }) => data.defaults?.includes(combo))
    keybind?.data.run()
    return Boolean(keybind)
  }

  /** A pooled socket is kept for a busy session only if it was opened by route, or the user has seen that chat. */
  prune() {
    const busy = [...this.working]
    const seen = (liveId: string) => this.chat.seen.has(this.storedIds.get(liveId) ?? liveId)
    this.sockets.prune(
      (line) =>
        line === this.chat.view.get().line || busy.some(([id, on]) => on === line && (line.connectionId || seen(id))),
    )
  }

  private hear(event: TaggedEvent, line: Line) {
    const { type, session_id: id = '', payload } = event
    if (event.type === 'gateway.ready') this.hushedUntil = Date.now() + 4000
    this.events.emit(event)
    this.chat.hear(event)
    if (type === 'session.info') this.storedIds.set(id, payload.stored_session_id)
    if (type === 'error') this.toasts.raise({ kind: 'error', title: 'Hermes error', message: payload.message })
    if (type === 'message.complete') this.chimes++
    if (type !== 'message.start' && type !== 'message.complete') return
    if (type === 'message.start') this.working.set(id, line)
    else this.working.delete(id)
    this.state.busyBySession.set({ ...this.state.busyBySession.get(), [id]: this.working.has(id) })
    this.publishFocus()
    this.prune()
  }

  private socketChanged(line: Line) {
    const state = line.client.connectionState
    if (line === this.sockets.front) this.state.gateway.set(state)
    if (state === 'open' && line === this.chat.view.get().line) void this.chat.reattach()
  }

  private publishFocus() {
    const { state } = this
    const { line, profile, liveId, storedId, usage, awaitingResponse } = this.chat.view.get()
    const connectionId = this.sockets.connection(line.connectionId).id
    const owner = state.focusedSessionOwner.get()
    if (owner.connectionId !== connectionId || owner.profile !== profile) {
      state.focusedSessionOwner.set({ connectionId, profile })
    }
    state.focusedSessionProfile.set(profile)
    state.focusedStoredSessionId.set(storedId)
    state.activeSessionId.set(liveId)
    state.focusedSessionId.set(liveId)
    state.focusedUsage.set(usage)
    state.awaitingResponse.set(awaitingResponse)
    state.busy.set(awaitingResponse || this.working.has(liveId ?? ''))
  }
}
