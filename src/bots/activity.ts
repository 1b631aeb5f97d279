import { computed, effect, signal } from '@preact/signals'
import type { Clock } from '../core/clock'
import { type Dispose, Lifetime } from '../core/lifetime'
import { clip, oneLine } from '../core/text'
import { type ChatEvent, onChatEvent } from '../gateway/chat-events'
import type { Desktop } from '../host/desktop'
import { type Bot, type BotId, botId } from './bot'
import type { Roster } from './roster'

const PREVIEW_LENGTH = 80
/** Live sessions come and go without notice, so only this many are remembered. */
const REMEMBERED = 200

interface LiveChat {
  bot?: BotId
  stored?: string
}

/** Which bots are working, and what is said in their Bot Chats, as this Desktop sees it happen. */
export class Activity {
  /** The bot whose chat the user is looking at. */
  readonly inFront = computed(() => {
    const { connectionId, profile } = this.desktop.front.chat.value
    return botId(connectionId, profile)
  })
  readonly working = computed(() => {
    const busy = this.desktop.front.busy.value
    const chatting = [...this.chats.value].flatMap(([live, chat]) => (busy[live] && chat.bot ? [chat.bot] : []))
    return new Set([...chatting, ...this.turns.value.map((turn) => turn.bot)])
  })
  private readonly chats = signal<ReadonlyMap<string, LiveChat>>(new Map())
  private readonly turns = signal<readonly { bot: BotId }[]>([])
  private readonly lifetime = new Lifetime()

  constructor(
    private readonly roster: Roster,
    private readonly desktop: Desktop,
    private readonly clock: Clock,
  ) {
    this.lifetime.add(
      desktop.front.chat.subscribe(({ connectionId, profile, live, stored }) => {
        if (live && stored) this.identify(live, stored, botId(connectionId, profile))
      }),
      desktop.composer.onSent((text) => this.said(this.inFront.peek(), desktop.front.chat.peek().stored, text)),
      effect(() => {
        const listening = new Lifetime()
        for (const { connection } of roster.machines.value) {
          listening.add(onChatEvent(connection.transport, (event) => this.hear(connection.id, event)))
        }
        return listening.dispose
      }),
    )
  }

  /** Marks a bot as working on one of Muster's own turns, until the result is called. */
  begin(bot: BotId): Dispose {
    const turn = { bot }
    this.turns.value = [...this.turns.peek(), turn]
    return () => {
      this.turns.value = this.turns.peek().filter((other) => other !== turn)
    }
  }

  dispose(): void {
    this.lifetime.dispose()
  }

  private hear(connectionId: string, event: ChatEvent): void {
    if (event.is === 'identified') {
      const isOwner = (bot: Bot): boolean => bot.connectionId === connectionId && bot.chat?.id === event.stored
      this.identify(event.live, event.stored, this.roster.bots.peek().find(isOwner)?.id, true)
    } else if (event.is === 'ended' && event.reply) {
      const { bot, stored } = this.chats.peek().get(event.live) ?? {}
      this.said(bot, stored, event.reply)
    }
  }

  /** While Desktop switches chats its atoms briefly pair one chat's id with another's, so the first word stands. */
  private identify(live: string, stored: string, bot: BotId | undefined, byGateway = false): void {
    const known = this.chats.peek().get(live)
    const next =
      known && !byGateway
        ? { ...known, bot: known.bot ?? (known.stored === stored ? bot : undefined) }
        : { stored, bot: bot ?? known?.bot }
    if (known && known.bot === next.bot && known.stored === next.stored) return
    this.chats.value = new Map([...this.chats.peek(), [live, next] as const].slice(-REMEMBERED))
  }

  private said(id: BotId | undefined, stored: string | undefined, text: string): void {
    const bot = id === undefined ? undefined : this.roster.byId.peek().get(id)
    if (!bot?.chat || bot.chat.id !== stored) return
    const preview = clip(oneLine(text.slice(0, 10 * PREVIEW_LENGTH)), PREVIEW_LENGTH)
    const chat = { ...bot.chat, preview, at: this.clock.now(), messages: bot.chat.messages + 1 }
    this.roster.machine(bot.connectionId)?.setChat(bot.profile, chat)
  }
}
