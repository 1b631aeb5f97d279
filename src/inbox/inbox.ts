import { computed, type ReadonlySignal, signal } from '@preact/signals'
import * as v from 'valibot'
import type { BotId } from '../bots/bot'
import type { Answer, UserRequest } from '../gateway/turn/types'
import type { Services } from '../host/services'
import { StoredValue } from '../storage/stored-value'

/** Something that waits for the user. It is in the inbox for exactly as long as its source lists it. */
export interface InboxItem {
  /** The same for the same thing in every window and after a reload. */
  id: string
  kind: 'request' | 'mention' | 'failed-turn' | 'failed-routine' | 'sign-off'
  bot?: BotId
  /** The room, chat or routine, by name. */
  place: string
  /** Not shown when there is a `request`, which has its own card. */
  text: string
  at: number
  /** Goes to where it is. */
  open(): void
  /** For the kind `request`. */
  request?: { request: UserRequest; answer(answer: Answer): Promise<void> }
  /** Answers in words, from the inbox. */
  reply?: { label: string; send(text: string): Promise<unknown> }
  /** Where its entry in recent activity leads. */
  link?: Happening['link']
  /** Desktop has told the user of this itself. */
  announced?: boolean
  actions?: { label: string; run(): Promise<unknown> }[]
}

const HappeningSchema = v.object({
  /** Recording the same id twice records it once. */
  id: v.string(),
  kind: v.picklist(['routine', 'handoff', 'room', 'approval']),
  bot: v.optional(v.string()),
  place: v.string(),
  text: v.string(),
  at: v.number(),
  /** Where a click leads: a room, or one of the bot's conversations. */
  link: v.optional(v.union([v.object({ room: v.string() }), v.object({ chat: v.string() })])),
})
export type Happening = v.InferOutput<typeof HappeningSchema>

const KEPT_HAPPENINGS = 300

/** A chat and a feature may both see one request. Ids that Muster made up are unique only within their turn. */
function identityOf({ id, bot, request }: InboxItem): string {
  return request && !request.request.id.startsWith('unnamed') ? `${bot} ${request.request.id}` : id
}

/** What needs the user, and what has lately happened. Features add to it; it knows none of them. */
export class Inbox {
  private readonly sources = signal<readonly ReadonlySignal<readonly InboxItem[]>[]>([])
  /** Newest first. */
  readonly items = computed(() => {
    const listed = this.sources.value.flatMap((source) => source.value)
    return [...new Map(listed.map((item) => [identityOf(item), item])).values()].sort((a, b) => b.at - a.at)
  })
  /** Newest first. */
  readonly recent: StoredValue<Happening[]>
  /** Set by the rooms. */
  openRoom: (id: string) => void = () => {}

  constructor(services: Services) {
    this.recent = new StoredValue(services, { name: 'activity', version: 1, schema: v.array(HappeningSchema) }, [])
  }

  /** Whether anything in that room waits for the user. */
  waitsIn(room: string): boolean {
    return this.items.value.some(({ link }) => link && 'room' in link && link.room === room)
  }

  addSource(items: ReadonlySignal<readonly InboxItem[]>): void {
    this.sources.value = [...this.sources.peek(), items]
  }

  record(happening: Happening): void {
    this.recent.updateInBackground((list) =>
      [happening, ...list.filter(({ id }) => id !== happening.id)].slice(0, KEPT_HAPPENINGS),
    )
  }
}
