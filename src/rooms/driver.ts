import { signal } from '@preact/signals'
import { splitBotId } from '../bots/bot'
import { Bell, sleep } from '../core/clock'
import { messageOf } from '../core/errors'
import { Lifetime } from '../core/lifetime'
import type { Ticket, TurnResult } from '../gateway/turn/types'
import { calledBy } from './addressing'
import { type Entry, unreadIn } from './engine/entries'
import { fold } from './engine/fold'
import { nextSteps, type Step } from './engine/next'
import { isRunning, type RoomState, readUpTo, type Work } from './engine/state'
import { conversationOf, promptFor } from './prompt'
import type { Room } from './room'
import { outcomeOf } from './turn-entry'

const STORAGE_RETRY_MS = 3000
/** Every change of the log rings the bell; this only covers a message between windows that never came. */
const RECHECK_MS = 30_000

/** Does what the engine says. Of all windows only one drives a room, and when it goes, the next takes over. */
export class Driver {
  /** Why the run is held up. It goes on by itself once the log can be written again. */
  readonly problem = signal<string | undefined>(undefined)
  private readonly bell: Bell
  private readonly playing = new Set<string>()
  private driving = false

  constructor(
    private readonly room: Room,
    private readonly lifetime: Lifetime,
  ) {
    this.bell = new Bell(room.services.clock)
  }

  /** Call whenever the log or the settings have changed. */
  readonly wake = (): void => {
    this.bell.ring()
    if (this.driving || this.lifetime.ended || !isRunning(this.room.log.state.peek())) return
    this.driving = true
    this.room.services.windows
      .exclusively(`room ${this.room.id}`, () => this.drive())
      .then(
        () => {
          this.driving = false
          this.wake()
        },
        (error: unknown) => {
          this.driving = false
          this.problem.value = messageOf(error)
        },
      )
  }

  private async drive(): Promise<void> {
    while (!this.lifetime.ended) {
      const state = await this.store((stored, at) => this.entriesAfter(stored, at))
      if (!state || !isRunning(state)) return
      this.carryOut(state)
      await this.bell.wait(RECHECK_MS)
    }
  }

  private carryOut(state: RoomState): void {
    if (this.lifetime.ended) return
    for (const work of state.working) {
      if (!this.playing.has(work.id)) void this.play(work, state)
      else if (work.stopping) this.room.turns.stop(work.id)
    }
    for (const id of this.playing) if (!state.working.some((work) => work.id === id)) this.playing.delete(id)
  }

  private entriesAfter(state: RoomState, at: number): Entry[] {
    const { members, limits } = this.room.definition.peek()
    return nextSteps(state, members, limits).map((step) => this.entryFor(step, state, at))
  }

  private entryFor(step: Step, state: RoomState, at: number): Entry {
    if (step.kind === 'start') return { kind: 'started', at, id: this.room.services.newId(), bot: step.bot }
    if (step.kind === 'pause') return { ...step, kind: 'paused', at }
    return {
      kind: 'stop',
      at,
      bot: step.bot,
      waiting: state.waiting.map((call) => call.bot).filter((bot) => bot === step.bot),
    }
  }

  private async play(work: Work, state: RoomState): Promise<void> {
    const { room } = this
    const { id, bot } = work
    const shown = new Lifetime()
    this.playing.add(id)
    shown.add(room.bots.activity.begin(bot))
    const result = await this.runTurn(work, state, shown).catch(
      (error: unknown): TurnResult => ({
        outcome: work.ticket ? 'uncertain' : 'failed',
        reason: messageOf(error),
        steps: [],
      }),
    )
    this.readyNext()
    const { steps, tokens, model } = result
    const said = outcomeOf(result)
    const calls =
      said.outcome === 'replied' &&
      calledBy(said.text, room.definition.peek(), room.seated.peek(), room.userName.peek())
    const name = room.bots.roster.titleOf(bot)
    const after = await this.store((stored, at) => {
      if (!stored.working.some((other) => other.id === id)) return []
      const turn: Entry = { kind: 'turn', at, id, bot, name, ...said, ...calls, steps, tokens, model }
      // The next member starts in the same write, which spares it a wait for storage and a frame.
      const next = this.entriesAfter(fold(stored, { ...turn, seq: stored.seq + 1 }), at)
      return [turn, ...next.filter((entry) => entry.kind === 'started')]
    })
    shown.dispose()
    if (after && this.driving) this.carryOut(after)
  }

  private readyNext(): void {
    const [next] = this.room.log.state.peek().waiting
    if (!next) return
    const { connectionId, profile } = splitBotId(next.bot)
    this.room.services.connections.find(connectionId)?.placement.compareAhead(profile)
  }

  private async runTurn({ id, bot, upTo, ticket }: Work, state: RoomState, shown: Lifetime): Promise<TurnResult> {
    const { room } = this
    const { connectionId, profile } = splitBotId(bot)
    const definition = room.definition.peek()
    const seated = room.seated.peek()
    const since = await room.log.read(readUpTo(state, bot), upTo)
    const me = seated.find((seat) => seat.id === bot) ?? { id: bot, profile }
    const { style, staged } = state
    const userName = room.userName.peek()
    const { text, files: sent } = promptFor({
      ref: id,
      room: definition,
      style,
      staged,
      me,
      seated,
      unread: unreadIn(since, bot),
      // A file that made a turn fail would otherwise fail every later one.
      filesAfter: since.findLast((entry) => entry.kind === 'dismiss' && entry.bot === bot)?.seq,
      userName,
    })
    const files = await Promise.all(sent.map((file) => room.attachments.read(file)))
    const keepTicket = (kept: Ticket): Promise<unknown> =>
      room.log.append((_, at) => [{ kind: 'sent', at, id, bot, ticket: kept }])

    const conversation = conversationOf(definition, state.topic)
    const turn = room.services.connections
      .get(connectionId)
      .startTurn({ profile, conversation, ref: id, text, files, ticket, keepTicket })
    shown.add(room.turns.add(id, turn))
    const stopping = room.log.state.peek().working.find((work) => work.id === id)?.stopping
    if (stopping) turn.stop()
    return turn.result
  }

  /** Keeps trying: a reply that could not be stored stays on screen, and is stored when there is room again. */
  private async store(decide: (state: RoomState, at: number) => Entry[]): Promise<RoomState | undefined> {
    while (!this.lifetime.ended) {
      try {
        const state = await this.room.log.append(decide)
        this.problem.value = undefined
        return state
      } catch (error) {
        this.problem.value = messageOf(error)
        await sleep(this.room.services.clock, STORAGE_RETRY_MS)
      }
    }
    return undefined
  }
}
