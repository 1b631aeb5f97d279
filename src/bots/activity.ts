import { computed, effect, signal } from '@preact/signals'
import type { Clock } from '../core/clock'
import { sameData } from '../core/data'
import { type Dispose, Emitter, Lifetime } from '../core/lifetime'
import { clip, oneLine } from '../core/text'
import { type ChatEvent, chatEventIn } from '../gateway/chat-events'
import type { Connections } from '../gateway/connections'
import { onEveryEvent } from '../gateway/every-event'
import type { ChatSummary } from '../gateway/profile'
import type { Desktop } from '../host/desktop'
import { type BotId, botId } from './bot'
import type { Roster } from './roster'

const PREVIEW_LENGTH = 120
const RECENT_MS = 90_000
/** Live sessions come and go without notice, so only this many are remembered. */
const REMEMBERED = 200

interface LiveChat {
  bot?: BotId
  stored?: string
}

/** A message in a Bot Chat, or the failure of a turn there. */
export interface Heard {
  bot: BotId
  text: string
  /** The user wrote it. */
  mine?: boolean
  failure?: string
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
    // When Desktop 0.20.4 loads a chat anew, it leaves the old live id busy for ever. So only the last one counts.
    const loaded = [...this.chats.value].filter(([live]) => live in busy || live === this.desktop.front.chat.value.live)
    const newest = new Map(loaded.map(([live, { bot, stored }]) => [`${bot} ${stored}`, busy[live] && bot]))
    const chatting = [...newest.values()].flatMap((bot) => bot || [])
    return new Set([...chatting, ...this.turns.value.map((turn) => turn.bot)])
  })
  /** The bots that are working, or have worked or written in the last 90 s. */
  readonly active = computed(() => new Set([...this.working.value, ...this.recent.value.keys()]))
  /** Summaries made here from live events. Their time and count are not the gateway's. */
  readonly guessed = new WeakSet<ChatSummary>()
  private readonly heard = new Emitter<Heard>()
  readonly onHeard = this.heard.on
  /** Whose each live session is, by its live id. The one last heard of comes last. */
  readonly chats = signal<ReadonlyMap<string, LiveChat>>(new Map())
  private readonly turns = signal<readonly { bot: BotId }[]>([])
  private readonly finished = signal<ReadonlyMap<BotId, number>>(new Map())
  private readonly lapses = signal(0)
  /** When each recently active bot stops being so. */
  private readonly recent = computed(() => {
    this.lapses.value
    const now = this.clock.now()
    const ends = new Map<BotId, number>()
    for (const { id, chat, details } of this.roster.bots.value) {
      const written = [chat, details.latest].map((summary) => (summary?.preview ? summary.at : 0))
      // A time far in the future is a wrong clock, not activity.
      const at = Math.max(...[...written, this.finished.value.get(id) ?? 0].filter((time) => time < now + RECENT_MS))
      if (at + RECENT_MS > now) ends.set(id, at + RECENT_MS)
    }
    return ends
  })
  private readonly lifetime = new Lifetime()

  constructor(
    private readonly roster: Roster,
    private readonly desktop: Desktop,
    private readonly clock: Clock,
    connections: Connections,
  ) {
    this.lifetime.add(
      desktop.front.chat.subscribe(({ connectionId, profile, live, stored }) => {
        if (live && stored) this.identify(live, stored, botId(connectionId, profile))
      }),
      desktop.composer.onSent((text) => {
        const { connectionId, stored } = desktop.front.chat.peek()
        this.said(roster.withChat(connectionId, stored)?.id, stored, text, true)
      }),
      effect(() => {
        const next = Math.min(...this.recent.value.values())
        return Number.isFinite(next) ? clock.after(next - clock.now(), () => this.lapses.value++) : undefined
      }),
      onEveryEvent(connections, (event, connectionId) => this.hear(connectionId, chatEventIn(event))),
    )
  }

  /** Marks a bot as working on one of Muster's own turns, until the result is called. */
  begin(bot: BotId): Dispose {
    const turn = { bot }
    this.turns.value = [...this.turns.peek(), turn]
    return () => {
      this.finished.value = new Map(this.finished.peek()).set(bot, this.clock.now())
      this.turns.value = this.turns.peek().filter((other) => other !== turn)
    }
  }

  /** Shows a message on the bot's row at once, if `stored` is its Bot Chat. */
  said(id: BotId | undefined, stored: string | undefined, text: string, mine = false): void {
    const bot = this.roster.byId.peek().get(id ?? '')
    if (!bot?.chat || bot.chat.id !== stored) return
    const preview = clip(oneLine(text.slice(0, 10 * PREVIEW_LENGTH)), PREVIEW_LENGTH)
    const chat = { ...bot.chat, preview, at: this.clock.now(), messages: bot.chat.messages + 1 }
    this.guessed.add(chat)
    this.roster.machine(bot.connectionId)?.setChat(bot.profile, chat)
    this.heard.emit({ bot: bot.id, text, mine })
  }

  dispose(): void {
    this.lifetime.dispose()
  }

  private hear(connectionId: string, event: ChatEvent | undefined): void {
    if (!event) return
    const { live } = event
    // Shared gateways use one id for a session, loaded or not.
    const stored = event.is === 'identified' ? event.stored : (this.chats.peek().get(live)?.stored ?? live)
    const owner = this.roster.withChat(connectionId, stored)?.id
    if (owner || event.is === 'identified') this.identify(live, stored, owner, true)
    if (!owner || event.is !== 'ended') return
    if (event.error !== undefined) this.heard.emit({ bot: owner, text: '', failure: event.error || 'No reason given.' })
    else if (event.reply) this.said(owner, stored, event.reply)
  }

  /** While Desktop switches chats its atoms briefly pair one chat's id with another's, so the first word stands. */
  private identify(live: string, stored: string, bot: BotId | undefined, byGateway = false): void {
    const known = this.chats.peek().get(live)
    const next =
      known && !byGateway
        ? { ...known, bot: known.bot ?? (known.stored === stored ? bot : undefined) }
        : { stored, bot: bot ?? known?.bot }
    const all = [...this.chats.peek()]
    if (all.at(-1)?.[0] === live && sameData(known, next)) return
    this.chats.value = new Map([...all.filter(([id]) => id !== live), [live, next] as const].slice(-REMEMBERED))
  }
}
