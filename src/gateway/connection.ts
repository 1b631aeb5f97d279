import { signal } from '@preact/signals'
import type { Clock } from '../core/clock'
import { Lifetime } from '../core/lifetime'
import type { Windows } from '../core/windows'
import { detectKind } from './kinds/detect'
import type { Abilities, Kind } from './kinds/kind'
import { Placement } from './placement'
import { Profiles } from './profiles'
import { type PrivateConversation, Sessions } from './sessions'
import type { Transport } from './transport'
import { Turn, type TurnRequest } from './turn/turn'

/** One gateway, whichever bot is in front. */
export class Connection {
  readonly id: string
  readonly profiles = new Profiles(this)
  readonly placement: Placement
  readonly sessions: Sessions
  /** The turns that this window is running. */
  readonly turns = new Set<Turn>()
  /** The kind last detected. */
  readonly detected = signal<Kind | undefined>(undefined)
  private detection: Promise<Kind> | undefined
  private readonly lifetime = new Lifetime()

  constructor(
    readonly transport: Transport,
    readonly clock: Clock,
    readonly windows: Windows,
  ) {
    this.id = transport.id
    this.placement = new Placement(transport, clock, () => this.kind())
    this.sessions = this.lifetime.own(new Sessions(transport, clock))
    // The gateway may have been updated while it was away.
    this.lifetime.add(transport.onReconnect(() => this.forgetKind()))
  }

  kind(): Promise<Kind> {
    this.detection ??= detectKind(this.transport.main).then(
      (kind) => {
        this.detected.value = kind
        return kind
      },
      (error: unknown) => {
        this.forgetKind()
        throw error
      },
    )
    return this.detection
  }

  forgetKind(): void {
    this.detection = undefined
  }

  /** Why a feature is disabled on this connection, or undefined if it is not known to be. */
  lacks(ability: keyof Abilities): string | undefined {
    if (this.detected.value?.can[ability] !== false) return undefined
    return this.tooOld
  }

  get tooOld(): string {
    return `Hermes on ${this.transport.label} is too old for this. Run hermes update there.`
  }

  async require(ability: keyof Abilities): Promise<void> {
    await this.kind()
    const reason = this.lacks(ability)
    if (reason) throw new Error(reason)
  }

  startTurn(request: TurnRequest): Turn {
    const turn = new Turn(this, request)
    this.turns.add(turn)
    void turn.result.then(() => this.turns.delete(turn))
    return turn
  }

  /** Loads a conversation ahead of its turn, if that starts no backend. */
  async prepare(profile: string, conversation: PrivateConversation): Promise<void> {
    if (this.sessions.has(profile, conversation)) return
    const place = await this.placement.withoutWaking(profile)
    if (place) (await this.sessions.acquire(place, conversation)).release()
  }

  dispose(): void {
    this.lifetime.dispose()
  }
}
