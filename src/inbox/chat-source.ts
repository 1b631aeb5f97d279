import { computed, effect, signal } from '@preact/signals'
import * as v from 'valibot'
import { type BotId, splitBotId } from '../bots/bot'
import type { Bots } from '../bots/bots'
import { clip } from '../core/text'
import { type DesktopChat, watchChat } from '../gateway/desktop-chat'
import { onEveryEvent } from '../gateway/every-event'
import { BOT_CHAT } from '../gateway/profile'
import { StoredValue } from '../storage/stored-value'
import { recordApproval } from './approvals'
import type { Inbox, InboxItem } from './inbox'

const FailureSchema = v.object({
  bot: v.string(),
  chat: v.string(),
  place: v.string(),
  text: v.string(),
  at: v.number(),
  announced: v.boolean(),
})
type Failure = v.InferOutput<typeof FailureSchema>
export type Failures = StoredValue<Failure[]>

const replacing =
  (bot: BotId, chat: string, ...next: Failure[]) =>
  (list: Failure[]): Failure[] => [...list.filter((old) => old.bot !== bot || old.chat !== chat), ...next]

export function openChat({ chats }: Bots, bot: BotId, id: string): void {
  void chats.openConversation(splitBotId(bot), id, 1)
}

/** Lists what the chats that Desktop itself runs need from the user: requests, and each one's latest turn if it failed. */
export function listChats(bots: Bots, inbox: Inbox): Failures {
  const { services, activity, roster } = bots
  const { connections, clock, desktop } = services
  const failures = new StoredValue(services, { name: 'failed chats', version: 1, schema: v.array(FailureSchema) }, [])
  /** Both by live session id. */
  const watched = new Map<string, DesktopChat>()
  const waiting = signal<Record<string, InboxItem[]>>({})

  function watch(live = ''): DesktopChat | undefined {
    const { bot } = activity.chats.peek().get(live) ?? {}
    if (!bot || watched.has(live)) return watched.get(live)
    const { connectionId, profile } = splitBotId(bot)
    const connection = connections.find(connectionId)
    const locate = (title: string) => {
      const chat = activity.chats.peek().get(live)?.stored ?? live
      const place = roster.withChat(connectionId, chat) ? BOT_CHAT : title || 'Chat'
      return { bot, chat, place, at: clock.now() }
    }
    if (!connection) return undefined
    const watcher = watchChat(connection, profile, live, {
      waiting(requests, title) {
        const { chat, ...where } = locate(title)
        const items = requests.map((request): InboxItem => {
          // Old gateways apply an answer to the oldest approval, which among several may not be the one shown.
          const unnamed = request.id.startsWith('unnamed')
          const known = waiting.peek()[live]?.find((item) => item.request?.request === request)
          const item: InboxItem = known ?? {
            ...where,
            id: `chat ${live} ${request.id} ${unnamed ? where.at : ''}`,
            kind: 'request',
            text: 'Answer this in the chat.',
            link: { chat },
            open: () => openChat(bots, bot, chat),
            request: { request, answer: (answer) => watcher.answer(request, answer) },
          }
          if (!known) recordApproval(inbox, item)
          return unnamed && requests[1] ? { ...item, request: undefined } : item
        })
        const { [live]: _, ...others } = waiting.peek()
        waiting.value = items[0] ? { ...others, [live]: items } : others
      },
      turn(failure, title) {
        const where = locate(title)
        // Desktop notifies of the end of a turn only in the chat that is in front.
        const announced = desktop.front.chat.peek().live === live
        const next = failure ? [{ ...where, announced, text: clip(failure, 500) }] : []
        if (failure || failures.value.peek().some(({ chat }) => chat === where.chat)) {
          failures.updateInBackground(replacing(bot, where.chat, ...next))
        }
      },
    })
    watched.set(live, watcher)
    return watcher
  }

  services.lifetime.add(
    onEveryEvent(connections, (event) => watch(event.session_id)?.hear(event)),
    effect(() => {
      for (const live of watched.keys())
        if (!activity.chats.value.has(live) && !waiting.peek()[live]) watched.delete(live)
      for (const live of activity.chats.value.keys()) if (desktop.front.busy.value[live]) watch(live)?.joinLate()
    }),
  )
  const failed = (failure: Failure): InboxItem => ({
    ...failure,
    id: `chat ${failure.chat} ${failure.at}`,
    kind: 'failed-turn',
    open: () => openChat(bots, failure.bot, failure.chat),
    actions: [{ label: 'Dismiss', run: () => failures.update(replacing(failure.bot, failure.chat)) }],
  })
  inbox.addSource(
    computed(() =>
      [...Object.values(waiting.value).flat(), ...failures.value.value.map(failed)].filter(({ bot = '' }) =>
        roster.byId.value.has(bot),
      ),
    ),
  )
  return failures
}
