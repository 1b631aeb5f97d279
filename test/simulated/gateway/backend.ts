import { Ticker } from './cron/ticker'
import type { SimulatedHermes } from './hermes'
import type { LiveSession } from './live-session'
import { emptyProfile, type Profile } from './profile'
import { Socket } from './socket'
import { Asks } from './turn/asks'
import { RpcError } from './wire'

const CHANGE_CHECK_MS = 500
const SESSIONS_CHANGED_GAP_MS = 2000

/** One `hermes` process, started on one profile. Whatever it holds dies with it. */
export class Backend {
  readonly life = new AbortController()
  readonly sockets = new Set<Socket>()
  /** By live id. */
  readonly sessions = new Map<string, LiveSession>()
  /** Turns go on after their session is closed, so they are tracked apart. */
  readonly working = new Set<LiveSession>()
  readonly asks = new Asks(this)
  readonly ticker = new Ticker(this)
  /** The messaging section of each profile's Bot Chat, fixed at first use. */
  readonly protocols = new Map<string, string>()
  private readonly shells = new Map<string, { exported: Record<string, string>; allowed: Set<string> }>()
  private readonly timers = new Set<ReturnType<typeof setTimeout>>()
  private readonly announcing = new Set<string>()
  private sessionsChangedAt = -Infinity

  constructor(
    readonly hermes: SimulatedHermes,
    /** The launch profile's name. */
    readonly name: string,
  ) {}

  get running() {
    return !this.life.signal.aborted
  }

  get profile(): Profile {
    return this.hermes.profiles.get(this.name) ?? emptyProfile(this.name)
  }

  get env() {
    return this.profile.env
  }

  /** A profile's exported variables, and the patterns approved for it with `always`. */
  shellOf({ name }: Profile) {
    if (!this.shells.has(name)) this.shells.set(name, { exported: {}, allowed: new Set() })
    return this.shells.get(name)!
  }

  /** An unknown name silently means the launch profile. */
  profileOr(name?: string): Profile {
    return this.hermes.profiles.get(name ?? '') ?? this.profile
  }

  live(id: string): LiveSession {
    const session = this.sessions.get(id)
    if (!session) throw new RpcError(4001, 'session not found')
    return session
  }

  liveFor(storedId: string) {
    return [...this.sessions.values()].find((session) => session.stored.id === storedId)
  }

  accept(profile: string): Socket {
    const socket = new Socket(this, profile)
    this.sockets.add(socket)
    socket.push({ type: 'gateway.ready', payload: { skin: { name: 'default' }, change_events: true } })
    return socket
  }

  detach(socket: Socket) {
    this.sockets.delete(socket)
    for (const session of this.sessions.values()) session.detach(socket)
  }

  broadcast(type: string, payload: object = {}) {
    for (const socket of this.sockets) socket.push({ type, session_id: '', payload })
  }

  /** Change events come from a poll of the launch profile's files: late, and several changes as one. */
  announce(what: 'sessions' | 'cron') {
    if (this.announcing.has(what)) return
    this.announcing.add(what)
    const gap = what === 'sessions' ? this.sessionsChangedAt + SESSIONS_CHANGED_GAP_MS - Date.now() : 0
    this.after(Math.max(CHANGE_CHECK_MS, gap), () => {
      this.announcing.delete(what)
      if (what === 'sessions') this.sessionsChangedAt = Date.now()
      this.broadcast(`${what}.changed`)
    })
  }

  /** A timer that dies with the process. Returns its canceller. */
  after(ms: number, action: () => void) {
    if (!this.running) return () => {}
    const cancel = () => {
      clearTimeout(timer)
      this.timers.delete(timer)
    }
    const timer = setTimeout(() => {
      cancel()
      action()
    }, ms)
    this.timers.add(timer)
    return cancel
  }

  /** A crash: running turns stop without a word and stay marked as unfinished. */
  kill() {
    this.life.abort()
    if (this.hermes.backends.get(this.name) === this) this.hermes.backends.delete(this.name)
    for (const timer of this.timers) clearTimeout(timer)
    for (const session of this.working) session.turn?.interrupt()
    for (const socket of this.sockets) socket.close()
    this.sessions.clear()
  }
}
