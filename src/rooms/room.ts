import { computed, type ReadonlySignal, type Signal, signal } from '@preact/signals'
import { type BotId, splitBotId } from '../bots/bot'
import type { Bots } from '../bots/bots'
import { sameData } from '../core/data'
import { logFailure } from '../core/errors'
import { Lifetime } from '../core/lifetime'
import { clip, plural } from '../core/text'
import type { TurnFile } from '../gateway/turn/types'
import type { Services } from '../host/services'
import { addressees } from './addressing'
import { Attachments, MAX_FILES } from './attachments'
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

  constructor(
    definition: Definition,
    private readonly context: RoomContext,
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
    this.turns = new LiveTurns(this.id, this.services.windows, this.lifetime)
    this.attachments = new Attachments(this.services.database, this.id)
    this.driver = new Driver(this, this.lifetime)
    this.lifetime.add(this.log.state.subscribe(this.driver.wake), this.definition.subscribe(this.driver.wake))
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
    const quoted = quote?.kind === 'user' ? undefined : quote?.bot
    const chosen = steer ? [steer] : stage?.bots
    const addressing = chosen
      ? { to: chosen }
      : addressees({ text, style, quoted }, room, this.seated.peek(), this.userName.peek())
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
    // A group's room is saved when it is first used, so that its history outlives the group.
    if (room.updatedAt === 0) await this.configure({})
    await this.record((_, at) => [{ kind: 'user', at, ...message }])
    this.prepare(addressing.to.slice(1))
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
    await this.record(({ topicStart, seq }, at) => (seq > topicStart ? [{ kind: 'topic', at }] : []))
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
  prepare(members = this.definition.peek().members): void {
    const conversation = conversationOf(this.definition.peek(), this.log.state.peek().topic)
    const working = this.log.state.peek().working.map((work) => work.bot)
    for (const { connectionId, profile } of members.filter((id) => !working.includes(id)).map(splitBotId)) {
      const connection = this.services.connections.find(connectionId)
      if (connection?.transport.dormant.peek()) continue
      connection?.prepare(profile, conversation).catch(logFailure(`Could not load the session of ${profile}`))
    }
  }

  /** Why the room cannot do this, if it cannot. */
  lacks(_feature: RoomFeature): string | undefined {
    return undefined
  }

  authorOf(message: Message): string {
    return message.kind === 'user' ? this.userName.value || 'You' : this.bots.roster.titleOf(message.bot, message.name)
  }

  private async record(decide: (state: RoomState, at: number) => Entry[]): Promise<void> {
    await this.log.append(decide)
  }

  private seatOf(id: BotId): Seat {
    const bot = this.bots.roster.byId.value.get(id)
    if (!bot) return { id, profile: splitBotId(id).profile }
    const { profile, title, name, handle, details } = bot
    return { id, profile, title, name, handle, description: details.description }
  }
}
