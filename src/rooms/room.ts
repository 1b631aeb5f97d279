import { computed, effect, type ReadonlySignal, type Signal, signal, untracked } from '@preact/signals'
import { type BotAddress, type BotId, splitBotId } from '../bots/bot'
import type { Bots } from '../bots/bots'
import { Bell } from '../core/clock'
import { sameData } from '../core/data'
import { logFailure, messageOf } from '../core/errors'
import { Lifetime } from '../core/lifetime'
import { KeyedQueue } from '../core/queue'
import { clip, plural } from '../core/text'
import type { TurnFile } from '../gateway/turn/types'
import type { Services } from '../host/services'
import { addressees } from './addressing'
import { Attachments, MAX_FILES } from './attachments'
import { catchUpFromSessions, countOwnTurns, sessionsOf, topicsUpTo } from './carry-over/catch-up'
import { type Definition, MAX_MEMBERS } from './definition'
import type { Definitions } from './definitions'
import { Driver } from './driver'
import type { Entry, Message, Style } from './engine/entries'
import { isRunning, type RoomState } from './engine/state'
import type { RoomFeature } from './extension'
import { LiveTurns } from './live-turns'
import { conversationOf, MAX_MESSAGE_LENGTH, type Seat } from './prompt'
import { RoomLog } from './room-log'

const QUOTE_LENGTH = 500
/** How long a message waits for the history that should come before it. */
const HISTORY_WAIT_MS = 3000

export interface Draft {
  text: string
  /** For this message only. */
  style?: Style
  quote?: Message
  files?: TurnFile[]
  /** Cuts in on this member, who drops what it is doing and takes this next. */
  steer?: BotId
  /** For a workflow: the stage's name, its bots, and an id by which to find the message again. */
  stage?: { name: string; bots: BotId[]; id: string }
}

export interface RoomContext {
  bots: Bots
  definitions: Definitions
  userName: ReadonlySignal<string>
}

/** One room: its settings, its log, and what the user can do in it. Every action is an entry in the log. */
export class Room {
  readonly id: string
  readonly bots: Bots
  readonly services: Services
  readonly userName: ReadonlySignal<string>
  /** As it stands now, with its group's name and members if it follows one. */
  readonly definition: Signal<Definition>
  /** The members in speaking order. The array stays the same for as long as they do. */
  readonly seated: ReadonlySignal<readonly Seat[]>
  readonly running = computed(() => isRunning(this.log.state.value))
  readonly log: RoomLog
  readonly turns: LiveTurns
  readonly attachments: Attachments
  readonly driver: Driver
  readonly lifetime = new Lifetime()
  /** Whether the room is on screen. */
  readonly watched = computed(
    () => this.log.showing.value && this.services.desktop.surfaces.tabVisible(`room-${this.id}`).value,
  )
  /** How the latest `catchUp` is going. */
  readonly sync = signal<{ busy?: boolean; problem?: string }>({})
  /** Whether an empty log is known to mean an empty room. */
  caughtUp = false
  /** Members who were last seen in another computer's turn. Loading their sessions would take its events away. */
  busyElsewhere: BotId[] = []
  private catchingUp: Promise<void> | undefined
  /** Reading a session closes it again, so it must not be loaded for a turn meanwhile. */
  private readonly sessionUse = new KeyedQueue()

  constructor(
    definition: Definition,
    protected readonly context: RoomContext,
  ) {
    this.id = definition.id
    this.bots = context.bots
    this.services = context.bots.services
    this.userName = context.userName
    this.definition = signal(definition)
    let seats: Seat[] = []
    this.seated = computed(() => {
      const next = this.definition.value.members.map((id) => this.seatOf(id))
      if (!sameData(next, seats)) seats = next
      return seats
    })
    this.log = new RoomLog(this.id, this.services, this.lifetime)
    this.turns = new LiveTurns(this.id, this.services, this.lifetime)
    this.attachments = new Attachments(this.services.database, this.id)
    this.driver = new Driver(this, this.lifetime)
    if (!definition.hosted) {
      this.lifetime.add(this.log.state.subscribe(this.driver.wake), this.definition.subscribe(this.driver.wake))
      this.lifetime.add(countOwnTurns(this))
    }
    const used = computed(() => this.definition.value.updatedAt > 0)
    this.caughtUp = !used.peek()
    this.lifetime.add(
      effect(() => {
        if (!this.watched.value || !used.value) return undefined
        const catchUp = (): void => void this.catchUp()
        untracked(catchUp)
        // Someone who comes back to the window may have been at another computer.
        addEventListener('focus', catchUp)
        return () => removeEventListener('focus', catchUp)
      }),
    )
  }

  /** Brings in what other computers have added. Never rejects: a failure is in `sync`. `dial` may start a connection. */
  readonly catchUp = (dial = false): Promise<void> => {
    const read = async (): Promise<void> => {
      await this.log.loaded
      if (this.running.peek() || this.lifetime.ended) return
      await catchUpFromSessions(this, dial)
      this.caughtUp = true
    }
    this.catchingUp ??= this.syncing(() => this.sessionUse.run('', () => this.withHistory(read))).finally(() => {
      this.catchingUp = undefined
    })
    return this.catchingUp
  }

  /** For whatever adds history that the log lacks, so that two windows do not both add it. */
  withHistory(task: () => Promise<void>): Promise<void> {
    return this.services.windows.exclusively(`history ${this.id}`, task)
  }

  /** Resolves once the message is stored. If it rejects, nothing was sent, and the caller still has the draft. */
  async send({ text: typed, style: once, quote, files = [], steer, stage }: Draft): Promise<void> {
    const text = typed.trim()
    const room = this.definition.peek()
    if (!text && files.length === 0) return
    if (text.length > MAX_MESSAGE_LENGTH) {
      throw new Error(`A message can have ${plural(MAX_MESSAGE_LENGTH, 'character')} at most. Attach this as a file.`)
    }
    if (files.length > MAX_FILES) throw new Error(`A message can have ${plural(MAX_FILES, 'file')} at most.`)
    if (room.members.length > MAX_MEMBERS)
      throw new Error(`A room can seat ${MAX_MEMBERS} bots at most. Move some out.`)
    const style = once ?? room.style
    const chosen = steer ? [steer] : stage?.bots
    const addressing = chosen
      ? { to: chosen }
      : addressees({ text, style, quote }, room, this.seated.peek(), this.userName.peek())
    const { newId } = this.services
    const stored = await Promise.all(files.map((file) => this.attachments.add(file, newId())))
    const message = {
      id: stage?.id ?? newId(),
      text,
      style,
      ...addressing,
      ...(quote && { quote: { id: quote.id, name: this.authorOf(quote), text: clip(quote.text, QUOTE_LENGTH) } }),
      ...(stored.length > 0 && { files: stored }),
      ...(steer && { steer: true }),
      ...(stage && { stage: stage.name }),
    }
    await this.afterHistory()
    await this.record(({ topic }, at) => [
      ...topicsUpTo(this.definition.peek().topic ?? 1, topic, at),
      { kind: 'user', at, ...message },
    ])
    this.prepare(addressing.to.slice(1))
    // A group's room is saved when it is first used, so that its history outlives the group.
    if (room.updatedAt === 0) await this.configure({}).catch(logFailure('Could not save the room'))
  }

  /** Stops one member, or everyone. */
  stop(bot?: BotId): Promise<void> {
    const concerns = (call: { bot: BotId }): boolean => !bot || call.bot === bot
    const stopTurns = (): void => {
      for (const work of this.log.state.peek().working.filter(concerns)) this.turns.stop(work.id)
    }
    // Even if the log cannot be written, the bots stop.
    return this.record(({ waiting, working }, at) => {
      const due = waiting.filter(concerns).map((call) => call.bot)
      const active = due.length > 0 || working.some((work) => concerns(work) && !work.stopping)
      return active ? [{ kind: 'stop', at, bot, waiting: due }] : []
    }).finally(stopTurns)
  }

  continue(): Promise<void> {
    return this.record(({ paused }, at) => (paused ? [{ kind: 'continue', at }] : []))
  }

  retry(bot: BotId): Promise<void> {
    return this.record(({ troubles }, at) =>
      troubles.some((trouble) => trouble.bot === bot) ? [{ kind: 'retry', at, bot }] : [],
    )
  }

  /** Lets go of a member's failed or uncertain turn, or without `bot`, of the call for the user. */
  dismiss(bot?: BotId): Promise<void> {
    return this.record((_, at) => [{ kind: 'dismiss', at, bot }])
  }

  /** Gives the members a fresh context. The log stays. */
  async newTopic(): Promise<void> {
    await this.stop()
    await this.afterHistory()
    const { topic } = await this.log.append(({ topicStart, seq }, at) =>
      seq > topicStart ? [{ kind: 'topic', at }] : [],
    )
    if (topic > (this.definition.peek().topic ?? 1)) await this.configure({ topic })
  }

  react(message: string, emoji: string, on: boolean): Promise<void> {
    return this.record((_, at) => [{ kind: 'reaction', at, id: message, emoji, on }])
  }

  /** Adds a bot's message that no turn here produced. It wakes nobody. */
  async post(bot: BotId, text: string, id = this.services.newId()): Promise<void> {
    if (this.definition.peek().updatedAt === 0) await this.configure({})
    await this.record((_, at) => [{ kind: 'post', at, id, bot, name: this.bots.roster.titleOf(bot), text }])
  }

  configure(change: Partial<Definition>): Promise<void> {
    const room = this.definition.peek()
    const { name, members, group } = room
    return this.context.definitions.save(room, () => ({ ...(group && { name, members }), ...change }))
  }

  /** Loads members' sessions ahead of their turns, so that they answer without a pause. It starts no backend. */
  prepare(members?: BotId[]): void {
    // The topic, and who is busy, may have changed elsewhere.
    if (!members && this.definition.peek().updatedAt > 0) void this.catchUp()
    const load = async ({ connectionId, profile }: BotAddress): Promise<void> => {
      const connection = this.services.connections.find(connectionId)
      if (connection?.transport.dormant.peek() || this.lifetime.ended) return
      const conversation = conversationOf(this.definition.peek(), this.log.state.peek().topic)
      await connection?.prepare(profile, conversation).catch(logFailure(`Could not load the session of ${profile}`))
    }
    void this.sessionUse.run('', () => {
      const busy = [...this.busyElsewhere, ...this.log.state.peek().working.map((work) => work.bot)]
      const idle = (members ?? this.definition.peek().members).filter((id) => !busy.includes(id))
      return Promise.all(idle.map(splitBotId).map(load))
    })
  }

  /** Unloads the members' sessions. Each that is in a turn goes when that ends. */
  unloadSessions(): void {
    for (const connection of this.services.connections.all.peek()) {
      connection.sessions.forget(sessionsOf(this.definition.peek()))
    }
  }

  /** Why the room cannot do this, if it cannot. */
  lacks(_feature: RoomFeature): string | undefined {
    return undefined
  }

  authorOf(message: Message): string {
    return message.kind === 'user' ? this.userName.value || 'You' : this.bots.roster.titleOf(message.bot, message.name)
  }

  protected async syncing(task: () => Promise<void>, busy = true): Promise<void> {
    if (busy) this.sync.value = { busy }
    const problem = await task().then(() => undefined, messageOf)
    if (!sameData(this.sync.peek(), { problem })) this.sync.value = { problem }
  }

  /** A room can be written to without being opened, from the inbox for one. */
  private async afterHistory(): Promise<void> {
    await this.log.loaded
    const { seq, topic } = this.log.state.peek()
    const behind = (seq === 0 && !this.caughtUp) || topic < (this.definition.peek().topic ?? 1)
    const pending = behind ? this.catchUp() : this.catchingUp
    if (!pending) return
    const bell = new Bell(this.services.clock)
    void pending.then(bell.ring)
    await bell.wait(HISTORY_WAIT_MS)
  }

  private async record(decide: (state: RoomState, at: number) => Entry[]): Promise<void> {
    await this.log.append(decide)
  }

  protected seatOf(id: BotId): Seat {
    const bot = this.bots.roster.byId.value.get(id)
    if (!bot) return { id, profile: splitBotId(id).profile }
    const { profile, title, name, handle, details } = bot
    return { id, profile, title, name, handle, description: details.description }
  }
}
