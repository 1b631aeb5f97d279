import { computed, effect, type ReadonlySignal, untracked } from '@preact/signals'
import * as v from 'valibot'
import { hashOf } from '../avatars/look'
import { sameData } from '../core/data'
import { clip, oneLine } from '../core/text'
import type { ChatSummary } from '../gateway/profile'
import type { Services } from '../host/services'
import type { Format } from '../storage/format'
import { StoredValue } from '../storage/stored-value'
import type { Activity, Heard } from './activity'
import type { Bot, BotId } from './bot'
import type { BotChats } from './bot-chats'
import type { Roster } from './roster'

/** Two machines' clocks differ and compression lowers counts, so a chat is known by its last words. */
const Mark = v.object({
  /** When the bot was first seen. */
  since: v.number(),
  /** A hash of the last message's start. Absent while the chat is unknown or empty. */
  last: v.optional(v.number()),
  /** The gateway's count. Absent after a live event, which does not tell it. */
  messages: v.optional(v.number()),
  unread: v.optional(v.boolean()),
  /** Why the chat's last turn failed. */
  failure: v.optional(v.string()),
})
type Mark = v.InferOutput<typeof Mark>
type Change = [BotId, (mark: Mark) => Mark]

export const MARKS_FORMAT: Format<Record<BotId, Mark>> = {
  name: 'read marks',
  version: 1,
  schema: v.record(v.string(), Mark),
}

/** Nothing that a bot has said before it is first seen counts as news, whatever its machine's clock says. */
const FIRST_SIGHT: Mark = { since: Number.POSITIVE_INFINITY }

/** Short enough to be the same in a live event and in the gateway's cut preview. */
const lastWords = (text: string): number => hashOf(oneLine(text.slice(0, 800)).slice(0, 60))

/** What the user has yet to see in each Bot Chat, and whether its last turn failed. */
export class Marks {
  /** Why the marks could not be read or stored. */
  readonly problem: ReadonlySignal<string | undefined>
  private readonly stored
  private readonly viewed
  /** Each listing is weighed once, so that a window with an old one cannot undo what another has stored. */
  private readonly weighed = new Map<BotId, ChatSummary | undefined>()

  constructor(
    private readonly services: Services,
    roster: Roster,
    chats: BotChats,
    private readonly activity: Activity,
  ) {
    this.stored = new StoredValue(services, MARKS_FORMAT, {})
    this.problem = this.stored.problem
    this.viewed = computed(() => (chats.window.uncovered.value ? chats.current.value : undefined))
    const toClear = computed(() => (this.viewed.value && this.isUnread(this.viewed.value) ? this.viewed.value : ''))
    services.lifetime.add(
      activity.onHeard((heard) => this.hear(heard)),
      toClear.subscribe((id) => id && this.setUnread([id], false)),
      effect(() => {
        const listed = roster.bots.value.filter((bot) => roster.machine(bot.connectionId)?.state.value.is === 'ready')
        untracked(() => this.change(listed.flatMap((bot) => this.weigh(bot))))
      }),
    )
  }

  isUnread(id: BotId): boolean {
    return this.stored.value.value[id]?.unread === true
  }

  failureOf(id: BotId): string | undefined {
    return this.stored.value.value[id]?.failure
  }

  setUnread(ids: readonly BotId[], unread: boolean): void {
    this.change(ids.map((id) => [id, (mark) => ({ ...mark, unread })]))
  }

  /** A new bot of the same name starts clean. */
  forget(id: BotId): void {
    this.weighed.delete(id)
    this.stored.updateInBackground(({ [id]: _, ...others }) => others)
  }

  private hear({ bot, text, mine, failure }: Heard): void {
    const unread = !mine && bot !== this.viewed.peek()
    const next = (mark: Mark): Mark =>
      failure
        ? { ...mark, unread, messages: undefined, failure: clip(oneLine(failure), 300) }
        : { since: mark.since, last: lastWords(text), unread }
    this.change([[bot, next]])
  }

  private weigh({ id, chat }: Bot): Change[] {
    if (this.weighed.has(id) && sameData(this.weighed.get(id), chat)) return []
    this.weighed.set(id, chat)
    if (chat && this.activity.guessed.has(chat)) return []
    // An empty chat has nothing to read, and a fresh one has not failed.
    if (!chat?.preview) return [[id, (mark) => (chat?.messages === 0 ? { since: mark.since } : mark)]]
    const { messages, at } = chat
    const last = lastWords(chat.preview)
    const seen = id === this.viewed.peek()
    const next = (mark: Mark): Mark => {
      const grown = mark.last !== last || messages > (mark.messages ?? messages)
      const isNews = mark.last === undefined ? at > mark.since : grown
      // The first listing after a failure shows how far that turn got.
      const isWreck = mark.failure && mark.messages === undefined
      return isNews && !isWreck ? { since: mark.since, last, messages, unread: !seen } : { ...mark, last, messages }
    }
    return [[id, next]]
  }

  private change(changes: Change[]): void {
    if (changes.length === 0) return
    const now = this.services.clock.now()
    const apply = (before: Record<BotId, Mark>): Record<BotId, Mark> => {
      const marks = { ...before }
      for (const [id, next] of changes)
        marks[id] = { ...next(marks[id] ?? FIRST_SIGHT), since: marks[id]?.since ?? now }
      return marks
    }
    this.stored.updateInBackground(apply)
  }
}
