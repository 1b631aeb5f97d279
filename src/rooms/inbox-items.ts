import { computed, effect } from '@preact/signals'
import type { BotId } from '../bots/bot'
import { plainPreview } from '../bots/preview'
import { type Dispose, together } from '../core/lifetime'
import type { Answer, UserRequest } from '../gateway/turn/types'
import { approvalOutcome } from '../inbox/approvals'
import type { Inbox, InboxItem } from '../inbox/inbox'
import { isMessage, type Logged } from './engine/entries'
import type { Room } from './room'
import type { Rooms } from './rooms'
import { eventText } from './wording'

type Open = (room: Room, seq?: number) => void

/** Lists what each room needs from the user, and records each run that ends. */
export function feedInbox(rooms: Rooms, inbox: Inbox, open: Open): void {
  const { clock, lifetime } = rooms.bots.services
  let items: InboxItem[] = []
  inbox.addSource(
    computed(() => {
      const since = (id: string): number => items.find((item) => item.id === id)?.at ?? clock.now()
      const next = rooms.all.value.flatMap((room) => itemsOf(room, open, since))
      // This runs for every streamed word, and the inbox should not.
      if (JSON.stringify(next) !== JSON.stringify(items)) items = next
      return items
    }),
  )
  lifetime.add(
    effect(() => {
      const stops = rooms.all.value.flatMap((room) => recordEnds(room, inbox))
      return together(stops)
    }),
  )
}

/** Answers a request from inside its room. The inbox records the approvals that it answers itself. */
export async function answerInRoom(
  room: Room,
  inbox: Inbox,
  work: { id: string; bot: BotId },
  request: UserRequest,
  answer: Answer,
): Promise<void> {
  await room.turns.answer(work.id, request.id, answer)
  if (request.kind !== 'approval') return
  const text = approvalOutcome(answer[0], request.command)
  inbox.record({ ...placeOf(room), id: room.services.newId(), kind: 'approval', bot: work.bot, text })
}

function placeOf(room: Room) {
  return { place: room.definition.peek().name, at: room.services.clock.now(), link: { room: room.id } }
}

/** A gateway says that its room has stopped working only after the last turn has been copied. */
function recordEnds(room: Room, inbox: Inbox): Dispose[] {
  let last: Logged | undefined
  const check = (): void => {
    if (!last || room.running.peek()) return
    recordEnd(room, last, inbox)
    last = undefined
  }
  const appended = (entry: Logged): void => {
    if (entry.kind === 'paused' || entry.kind === 'turn') last = entry
    else if (entry.kind === 'stop') last = undefined
    check()
  }
  return [room.log.appended.on(appended), room.log.reported.subscribe(check)]
}

function recordEnd(room: Room, entry: Logged, inbox: Inbox): void {
  const state = room.log.state.peek()
  const { latest } = state
  if (!latest || (entry.kind === 'turn' && entry.outcome === 'stopped')) return
  const silence = state.troubles.length > 0 ? 'Nobody could answer.' : 'Nobody had anything to add.'
  const text = eventText(room, entry) ?? (latest.bot ? plainPreview(latest.text) : silence)
  inbox.record({ ...placeOf(room), id: `room ${room.id} ${entry.seq}`, kind: 'room', bot: latest.bot, text })
}

function itemsOf(room: Room, open: Open, since: (id: string) => number): InboxItem[] {
  const { working, troubles, asked } = room.log.state.value
  const place = room.definition.value.name
  const link = { room: room.id }
  const items = working.flatMap(({ id: turn, bot }) =>
    (room.turns.progress.value[turn]?.requests ?? []).map((request): InboxItem => {
      const id = `request ${turn} ${request.id}`
      const answer = (given: Answer): Promise<void> => room.turns.answer(turn, request.id, given)
      return {
        id,
        kind: 'request',
        bot,
        place,
        text: '',
        at: since(id),
        link,
        open: () => open(room),
        request: { request, answer },
      }
    }),
  )
  const about = ({ seq, at, bot, text }: NonNullable<typeof asked>) => {
    return { id: `room ${room.id} ${seq}`, bot, place, text, at, link, open: () => open(room, seq) }
  }
  for (const trouble of troubles) {
    const actions = [
      { label: 'Retry', run: () => room.retry(trouble.bot) },
      { label: trouble.outcome === 'failed' ? 'Dismiss' : 'Discard', run: () => room.dismiss(trouble.bot) },
    ]
    items.push({ ...about(trouble), kind: 'failed-turn', actions })
  }
  if (asked) {
    const send = async (text: string): Promise<void> =>
      room.send({ text, quote: (await room.log.journal.read(asked.seq - 1, asked.seq)).find(isMessage) })
    const actions = [{ label: 'Dismiss', run: () => room.dismiss() }]
    items.push({
      ...about(asked),
      text: plainPreview(asked.text),
      kind: 'mention',
      reply: { label: 'Reply', send },
      actions,
    })
  }
  return items
}
