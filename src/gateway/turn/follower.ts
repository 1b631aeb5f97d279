import * as v from 'valibot'
import { Bell, type Clock } from '../../core/clock'
import { logFailure, messageOf } from '../../core/errors'
import type { Prompt } from '../kinds/kind'
import { isNoSuchSession, refusalOf } from '../rpc'
import type { Session } from '../session'
import { requestsIn } from '../snapshot'
import type { GatewayEvent } from '../transport'
import { TurnStream } from './stream'
import type { Ending, TurnProgress, Whereabouts } from './types'

/** How long a turn may be silent before the gateway is asked about it, when events can be counted on. */
const QUIET_MS = 10_000
/** When they cannot: the first look is quick, and the pace slows as the silence lasts. */
const POLL_MS = { first: 250, usual: 1000, slow: 3000 }
/** About two minutes of looks. They are counted, not timed, so that a computer's sleep uses none of them up. */
export const OFFLINE_LOOKS = 120
/** A prompt is sent again only when the gateway, asked this often, has no trace of it. */
const ABSENT_LOOKS = 3
const MAX_SENDS = 3

const SecretPayload = v.fallback(v.object({ metadata: v.object({ skill_name: v.string() }) }), {
  metadata: { skill_name: '' },
})
const ErrorPayload = v.fallback(v.object({ message: v.string() }), { message: '' })

/**
 * Takes one prompt through one session. Events drive it, for as long as they are known to be its own. Whenever that
 * is in doubt (a lost socket, a reload, somebody else's turn) it believes only what the gateway shows under the ref.
 */
export class Follower {
  readonly stream = new TurnStream()
  phase: TurnProgress['phase'] = 'starting'
  private readonly bell: Bell
  /** The turn that the session is running is this one. */
  private ours = false
  /** One `message.start` is still to come for this turn. Any other belongs to a turn that is not ours. */
  private awaitingStart = false
  /** Events that arrive before `prompt.submit` has answered. */
  private early: GatewayEvent[] | undefined
  /** By replay epoch: a new one may begin in mid-turn, and counts from 1 again (gateway/session_events.py). */
  private readonly lastSeq = new Map<string | undefined, number>()
  private ending: Ending | undefined
  private mustLook = false
  private lastHeard = 0
  /** Until one event has come, nothing shows that this route brings any. */
  private hearsEvents = false
  private stopping = false
  private interrupted = false
  /** What the gateway reported outside any turn, such as a bot that it could not start. */
  private gatewayError = ''
  private sendError = ''
  private looks = { silent: 0, failed: 0, absent: 0 }
  private sends = 0

  constructor(
    private readonly session: Session,
    private readonly prompt: Prompt,
    private readonly clock: Clock,
    private readonly changed: () => void,
    /** Runs before the prompt leaves, each time it does. */
    private readonly beforeSend: () => Promise<void>,
  ) {
    this.bell = new Bell(clock)
  }

  async run(alreadySent: boolean): Promise<Ending> {
    if (alreadySent) this.lookSoon()
    else await this.send()
    while (!this.ending) {
      if (this.stopping && !this.interrupted && (this.ours || this.prompt.admission)) await this.interrupt()
      if (!this.mustLook) await this.bell.wait(this.lastHeard + this.patience() - this.clock.now())
      const due = this.mustLook || this.clock.now() >= this.lastHeard + this.patience()
      if (due && !this.ending) await this.look()
    }
    return this.ending
  }

  stop(): void {
    this.stopping = true
    this.looks.silent = 0
    this.bell.ring()
  }

  /** Events may have been missed. */
  readonly lookSoon = (): void => {
    this.ours = false
    this.mustLook = true
    this.bell.ring()
  }

  readonly hear = (event: GatewayEvent): void => {
    const mine = event.type === 'secret.request' ? this.loadsSkillOf(event) : event.session_id === this.session.live
    if (!mine) return
    if (this.early) this.early.push(event)
    else this.take(event)
  }

  /** With two turns on one backend, a secret is asked for under the id of whichever began last. The skill tells. */
  private loadsSkillOf({ payload }: GatewayEvent): boolean {
    const { tool } = this.stream
    return tool?.tool === 'skill_view' && tool.detail.includes(v.parse(SecretPayload, payload).metadata.skill_name)
  }

  private take(event: GatewayEvent): void {
    if (event.type === 'session.replay_gap') this.lookSoon()
    if (this.sends === 0 && this.phase === 'queued' && !this.session.busy) this.bell.ring()
    if (event.type === 'error') {
      this.gatewayError = v.parse(ErrorPayload, event.payload).message
      this.mustLook = true
      this.bell.ring()
    }
    if (!this.isOurs(event)) return
    this.lastHeard = this.clock.now()
    this.hearsEvents = true
    this.looks.silent = 0
    this.phase = 'working'
    this.ending ??= this.stream.take(event)
    if (event.type === 'message.complete') this.lookSoon()
    // Some gateways do not announce what a tool asks, so from here the wait is shorter.
    if (event.type === 'tool.start') this.bell.ring()
    this.changed()
  }

  private isOurs({ type, admission_id, seq, replay_epoch }: GatewayEvent): boolean {
    if (this.prompt.admission || admission_id) {
      // Two of Desktop's sockets may be attached to the session, and each passes the event on.
      const last = this.lastSeq.get(replay_epoch) ?? -1
      if (admission_id !== this.prompt.admission || (seq ?? Infinity) <= last) return false
      this.lastSeq.set(replay_epoch, seq ?? last)
      return true
    }
    if (type === 'message.start') {
      if (!this.awaitingStart) this.lookSoon()
      this.awaitingStart = false
    } else if (type === 'message.complete' && !this.ours) this.lookSoon()
    return this.ours
  }

  private async send(): Promise<void> {
    const { session } = this
    try {
      if (session.stale || !session.socket.steady()) await session.refresh()
      // Waiting here, and not in the gateway's queue, means that Stop never has to interrupt somebody else's turn.
      while (session.busy && !this.stopping) {
        this.setPhase('queued')
        await this.bell.wait(POLL_MS.usual)
        if (session.busy) await session.refresh()
      }
      if (!this.stopping) await this.beforeSend()
    } catch (error) {
      this.ending = { outcome: 'failed', reason: messageOf(error) }
      return
    }
    if (this.stopping) this.ending = { outcome: 'stopped', text: '' }
    else await this.submit()
  }

  private async submit(): Promise<void> {
    const early: GatewayEvent[] = []
    this.early = early
    this.sends++
    this.mustLook = false
    this.gatewayError = ''
    try {
      const began = await this.session.kind.submit(this.session, this.prompt)
      // A turn that ended before the answer came may have been another's.
      this.ours = began && !this.mustLook && !early.some((event) => event.type === 'message.complete')
      this.awaitingStart = began
      this.mustLook = !this.ours
      this.setPhase(began ? 'working' : 'queued')
    } catch (error) {
      // A session that the backend has let go never got the prompt; after any other refusal, trying again is no use.
      if (isNoSuchSession(error)) this.looks.absent = ABSENT_LOOKS
      else if (refusalOf(error)) this.ending = { outcome: 'failed', reason: messageOf(error) }
      this.sendError = messageOf(error)
      this.lookSoon()
    }
    this.early = undefined
    this.lastHeard = this.clock.now()
    for (const event of early) this.take(event)
  }

  private async interrupt(): Promise<void> {
    try {
      await this.session.kind.interrupt(this.session, this.prompt)
      this.interrupted = true
    } catch (error) {
      logFailure('Could not interrupt a turn')(error)
      this.ours = false
    }
  }

  private async look(): Promise<void> {
    const { session, prompt } = this
    const release = session.socket.hold()
    this.mustLook = false
    try {
      const snapshot = await session.refresh()
      const found = await session.kind.locate(session, prompt, snapshot)
      this.looks.failed = 0
      if (found.state === 'running') this.stream.catchUp(found.text, requestsIn(snapshot), !this.ours)
      if (!this.ending) await this.accept(found)
    } catch (error) {
      this.lost(error)
    } finally {
      release()
    }
    this.lastHeard = this.clock.now()
    this.looks.silent++
    this.changed()
  }

  private async accept(found: Whereabouts): Promise<void> {
    // Whatever happened while the gateway was being asked is looked at again before any event is believed.
    this.ours = found.state === 'running' && !this.mustLook
    this.awaitingStart &&= this.ours && !this.stream.text
    this.looks.absent = found.state === 'absent' ? this.looks.absent + 1 : 0
    this.phase = found.state === 'running' ? 'working' : 'queued'
    if (found.state === 'running' || found.state === 'queued') return

    const ending = found.state === 'ended' ? found.ending : undefined
    const unanswered = !ending || ending.outcome === 'uncertain'
    if (found.state === 'ended' && (found.steps?.length ?? 0) > this.stream.steps.length) {
      this.stream.steps = found.steps ?? []
    }
    // A stored reply does not show whether it was cut short, so after a stop none counts as whole.
    if (this.stopping && ending?.outcome !== 'failed') {
      this.ending = { outcome: 'stopped', text: ending && 'text' in ending ? ending.text : this.stream.text.trim() }
    } else if (unanswered && this.gatewayError) this.ending = { outcome: 'failed', reason: this.gatewayError }
    else if (ending) this.ending = ending
    else if (this.looks.absent < ABSENT_LOOKS) this.phase = 'starting'
    else if (this.sends < MAX_SENDS && !this.stream.text && this.stream.steps.length === 0) {
      this.looks.absent = 0
      this.prompt.admission = undefined
      await this.send()
    } else this.ending = { outcome: 'failed', reason: this.sendError || 'Hermes lost the prompt.' }
  }

  private lost(error: unknown): void {
    this.ours = false
    this.phase = 'offline'
    const hopeless = isNoSuchSession(error) || ++this.looks.failed >= (this.stopping ? ABSENT_LOOKS : OFFLINE_LOOKS)
    if (hopeless) this.ending ??= { outcome: 'uncertain', reason: `Lost track of this turn: ${messageOf(error)}` }
  }

  private patience(): number {
    const { kind, socket } = this.session
    const mayBeAsking = this.stream.requests.length > 0 || (this.stream.tool !== undefined && !kind.announcesRequests)
    const following = this.ours || (this.phase === 'working' && this.prompt.admission !== undefined)
    if (following && this.hearsEvents && socket.steady() && !mayBeAsking && !this.stopping) return QUIET_MS
    if (this.looks.silent < 2) return POLL_MS.first
    return this.looks.silent < OFFLINE_LOOKS ? POLL_MS.usual : POLL_MS.slow
  }

  private setPhase(phase: TurnProgress['phase']): void {
    this.phase = phase
    this.changed()
  }
}
