import * as v from 'valibot'
import type { Clock } from '../core/clock'
import { logFailure } from '../core/errors'
import type { Kind } from './kinds/kind'
import { Comparer, type Likeness } from './likeness'
import { call } from './rpc'
import type { Place } from './session'
import type { Socket, Transport } from './transport'

/** A comparison made ahead of a turn holds for no longer than it can take to send a prompt. */
const AHEAD_MS = 200

/** The folder of the profile that a backend was started on. */
export async function homeOfBackend(socket: Pick<Socket, 'request'>): Promise<string> {
  return (await call(socket, 'config.get', { key: 'profile' }, v.object({ home: v.string() }))).home
}

export function profileAt(home: string): string {
  return /[\\/]profiles[\\/]([^\\/]+)$/.exec(home)?.[1] ?? 'default'
}

/**
 * Decides which backend runs a bot's turn. The launch profile's is already running, but it gives every session its
 * own sandbox, secrets, MCP servers and approval rules. So a bot runs there only if these are its own too.
 */
export class Placement {
  private readonly homes = new Map<string, string>()
  private readonly keptApart = new Set<string>()
  private readonly comparer = new Comparer()
  private ahead: { profile: string; at: number; likeness: Promise<Likeness> } | undefined

  constructor(
    private readonly transport: Transport,
    private readonly clock: Clock,
    private readonly kind: () => Promise<Kind>,
  ) {}

  /** Looks at the profile afresh each time: a sandbox switched on a moment ago must hold for the very next turn. */
  async choose(profile: string, preferOwn = false): Promise<Place> {
    const launch = this.transport.launchProfile
    if (profile === launch) return this.on(launch, profile)
    const likeness = preferOwn ? undefined : await (this.takeAhead(profile) ?? this.likeness(profile))
    if (likeness === 'alike') return this.on(launch, profile)
    if ((await this.kind()).keepsProfilesApart || (await this.hasOwnBackend(profile))) return this.on(profile, profile)
    if ((likeness ?? (await this.likeness(profile))) !== 'different') return this.on(launch, profile)
    throw new Error(
      `${profile} needs a backend of its own to keep its sandbox, secrets and approval rules, but ` +
        `${this.transport.label} serves every profile with one. Connect over SSH, or run hermes update there.`,
    )
  }

  /** Begins the comparison for a turn that is about to start, while the one before it is still being stored. */
  compareAhead(profile: string): void {
    if (profile === this.transport.launchProfile || this.transport.dormant.peek()) return
    this.ahead = { profile, at: this.clock.now(), likeness: this.likeness(profile) }
    this.ahead.likeness.catch(logFailure(`Could not compare ${profile} ahead of its turn`))
  }

  /** The launch profile's backend if the bot may run there. It starts nothing. */
  async withoutWaking(profile: string): Promise<Place | undefined> {
    const launch = this.transport.launchProfile
    const fits = profile === launch || (await this.likeness(profile)) === 'alike'
    return fits ? this.on(launch, profile) : undefined
  }

  async on(backend: string, profile: string): Promise<Place> {
    return { kind: await this.kind(), socket: this.socketOf(backend), profile, backend }
  }

  /** Whether other bots' turns may run in the same process, so that what is granted to one holds for all. */
  isShared({ kind, backend }: Place): boolean {
    return kind.sharesWhenAlike && !kind.keepsProfilesApart && backend === this.transport.launchProfile
  }

  /** For a bot that is about to be given a secret. */
  keepApart(profile: string): void {
    this.keptApart.add(profile)
  }

  private takeAhead(profile: string): Promise<Likeness> | undefined {
    const { ahead } = this
    this.ahead = undefined
    return ahead?.profile === profile && Math.abs(this.clock.now() - ahead.at) < AHEAD_MS ? ahead.likeness : undefined
  }

  private async likeness(profile: string): Promise<Likeness> {
    if (!(await this.kind()).sharesWhenAlike || this.keptApart.has(profile)) return 'different'
    const launch = this.transport.launchProfile
    const compare = async (): Promise<Likeness> =>
      this.comparer.compare(this.socketOf(launch), await this.homeOf(launch), profile)
    return (await compare().catch(logFailure(`Could not compare ${profile} with ${launch}`))) ?? 'different'
  }

  /** A gateway reached by its address answers for every profile from one process. */
  private async hasOwnBackend(profile: string): Promise<boolean> {
    return profileAt(await this.homeOf(profile)) === profile
  }

  private async homeOf(backend: string): Promise<string> {
    const home = this.homes.get(backend) ?? (await homeOfBackend(this.socketOf(backend)))
    this.homes.set(backend, home)
    return home
  }

  private socketOf(backend: string): Socket {
    const socket = this.transport.backend(backend)
    if (!socket) throw new Error('This Hermes Desktop cannot run a bot in the background. Run hermes update.')
    return socket
  }
}
