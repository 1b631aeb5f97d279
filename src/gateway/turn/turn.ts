import { signal } from '@preact/signals'
import { sleep } from '../../core/clock'
import { messageOf } from '../../core/errors'
import { Lifetime } from '../../core/lifetime'
import { SharedRuns } from '../../core/queue'
import type { Connection } from '../connection'
import { isNoSuchSession } from '../rpc'
import type { Session } from '../session'
import type { Conversation, Lease } from '../sessions'
import { Follower, OFFLINE_LOOKS } from './follower'
import type { Answer, Ending, Ticket, TurnFile, TurnProgress, TurnResult, UserRequest } from './types'

export interface TurnRequest {
  profile: string
  conversation: Conversation
  /** A unique id that appears in `text`. It is how the reply is tied to this prompt and no other. */
  ref: string
  /** Hermes expands `@file:` and the like in a prompt: pass what others wrote through `inert`. */
  text: string
  files?: TurnFile[]
  /** Given after a reload: the turn is then looked for, and sent only if the gateway never got it. */
  ticket?: Ticket
  /** Stores the ticket. The prompt does not leave until it has. */
  keepTicket(ticket: Ticket): Promise<unknown>
}

const STOPPED: Ending = { outcome: 'stopped', text: '' }
const NEEDS_OWN_BACKEND =
  'It asked for a secret while running beside other bots, which could have read it. Retry runs it on its own.'

/** One prompt to one bot, from start to exactly one named outcome. Rooms, hand-offs and workflows all use it. */
export class Turn {
  readonly progress = signal<TurnProgress>({ phase: 'starting', text: '', steps: [], requests: [] })
  /** Never rejects. */
  readonly result: Promise<TurnResult>
  private readonly lifetime = new Lifetime()
  private readonly answers = new SharedRuns<void>()
  private active: { session: Session; follower: Follower } | undefined
  private ticket: Ticket | undefined
  private stopped = false
  private askedForSecret = false
  private abandon = (): void => {}

  constructor(
    private readonly connection: Connection,
    private readonly request: TurnRequest,
  ) {
    this.ticket = request.ticket
    this.result = new Promise<Ending>((resolve) => {
      this.abandon = () => resolve(STOPPED)
      this.run().then(resolve, (error: unknown) =>
        resolve({ outcome: this.ticket ? 'uncertain' : 'failed', reason: messageOf(error) }),
      )
    })
      .then((ending) => this.resultOf(ending))
      .finally(this.lifetime.dispose)
  }

  stop(): void {
    this.stopped = true
    // Nothing has been sent, so there is no need to wait for a backend that is still starting.
    if (!this.ticket) this.abandon()
    this.active?.follower.stop()
  }

  /** Whether what that live session is doing now is this turn. */
  runsIn(live: string): boolean {
    return this.active?.session.live === live && this.active.follower.phase !== 'queued'
  }

  /** However often it is called, a request gets one answer. If sending fails, the request stays open. */
  answer(id: string, answer: Answer): Promise<void> {
    return this.answers.run(id, async () => {
      const request = this.progress.value.requests.find((open) => open.id === id)
      if (!request || !this.active) return
      const { session, follower } = this.active
      if (request.kind === 'approval' && !request.choices.some((choice) => choice === answer[0])) {
        throw new Error(`${answer[0]} is not among the choices for this approval.`)
      }
      await session.kind.answer(session, request, answer)
      follower.stream.settle(id)
      this.publish()
    })
  }

  private async run(): Promise<Ending> {
    const { connection, lifetime } = this
    const { ref, text, files = [] } = this.request
    const { session, release } = await (this.ticket ? this.reopen(this.ticket) : this.open())
    lifetime.add(release)
    if (lifetime.ended) return STOPPED
    const keepTicket = async (): Promise<void> => {
      const { backend, stored, live, usage } = session
      const ticket = { backend, session: stored, before: usage && { live, input: usage.input, output: usage.output } }
      await this.request.keepTicket(ticket)
      this.ticket = ticket
    }
    const follower = new Follower(session, { ref, text, files }, connection.clock, () => this.publish(), keepTicket)
    this.active = { session, follower }
    const { onEvent, onReconnect } = connection.transport
    lifetime.add(session.socket.hold(), onEvent(follower.hear), onReconnect(follower.lookSoon))
    if (this.stopped) follower.stop()
    return follower.run(this.ticket !== undefined)
  }

  private async open(): Promise<Lease> {
    const { profile, conversation } = this.request
    const place = await this.connection.placement.choose(profile, 'id' in conversation && conversation.ownBackend)
    this.lifetime.add(place.socket.hold())
    return this.connection.sessions.acquire(place, conversation)
  }

  /** After a reload the gateway may itself still be starting. */
  private async reopen({ backend, session }: Ticket): Promise<Lease> {
    const { placement, sessions, clock } = this.connection
    for (let looks = 1; ; looks++) {
      try {
        return await sessions.acquire(
          await placement.on(backend, this.request.profile),
          this.request.conversation,
          session,
        )
      } catch (error) {
        if (isNoSuchSession(error) || this.stopped || looks >= OFFLINE_LOOKS) throw error
        this.progress.value = { ...this.progress.value, phase: 'offline' }
        await sleep(clock, 1000)
      }
    }
  }

  private publish(): void {
    if (!this.active) return
    const { session, follower } = this.active
    const { text, steps, tool, requests } = follower.stream
    const shared = this.connection.placement.isShared(session)
    const guest = shared && session.profile !== session.backend
    if (guest && requests.some((request) => request.kind === 'secret')) {
      this.askedForSecret = true
      this.connection.placement.keepApart(session.profile)
      follower.stop()
      return
    }
    this.progress.value = {
      phase: follower.phase,
      text,
      steps,
      tool,
      requests: shared ? requests.map(forOneBot) : requests,
    }
  }

  private resultOf(ending: Ending): TurnResult {
    const { session, follower } = this.active ?? {}
    const before = this.ticket?.before
    const after = session?.live === before?.live ? session?.usage : undefined
    const used = before && after && { input: after.input - before.input, output: after.output - before.output }
    const counted = used && used.input > 0 && used.output >= 0
    return {
      ...(this.askedForSecret && !this.stopped ? { outcome: 'failed', reason: NEEDS_OWN_BACKEND } : ending),
      written: follower?.stream.text,
      steps: follower?.stream.steps ?? [],
      ...(counted && { tokens: used, model: after?.model }),
    }
  }
}

/** On a shared backend, Always would let every bot there run the command unasked. */
function forOneBot(request: UserRequest): UserRequest {
  return request.kind === 'approval'
    ? { ...request, choices: request.choices.filter((choice) => choice !== 'always') }
    : request
}

/** What Hermes would read as a reference (`@file:x`, `@url:x`, `@diff`) and replace with a file, a page or a diff. */
export const REFERENCE = /(?<![\w/])@(?=(?:diff|staged)\b|[a-z][\w-]*:\S)/gi

/** The text with a word joiner, which shows as nothing, after each `@` that Hermes would act on. */
export function inert(text: string): string {
  return text.replace(REFERENCE, '@\u2060')
}
