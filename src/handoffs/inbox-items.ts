import { splitBotId } from '../bots/bot'
import type { Happening, InboxItem } from '../inbox/inbox'
import { withoutMarks } from './folded-text'
import type { Handoff } from './handoff'
import type { Handoffs } from './handoffs'

const placeOf = (handoffs: Handoffs, { sender, target }: Handoff): string =>
  `${handoffs.named(sender).title} asked ${handoffs.named(target).title}`

export function happeningOf(handoffs: Handoffs, handoff: Handoff, at: number): Happening {
  const { id, target, reply = '', targetChat } = handoff
  const link = targetChat ? { chat: targetChat } : undefined
  return {
    id,
    kind: 'handoff',
    bot: target,
    place: placeOf(handoffs, handoff),
    text: withoutMarks(reply),
    at,
    link,
  }
}

/** What a hand-off's turn waits for, and the hand-offs that failed. */
export function inboxItems(handoffs: Handoffs): InboxItem[] {
  return handoffs.all.value.flatMap((handoff): InboxItem[] => {
    const { id, ref, at, stage, problem, dismissed, sender, target, chat, targetChat } = handoff
    if (stage === 'over' || dismissed) return []
    const [owner, where] = chat ? [sender, chat] : [target, targetChat]
    const item = {
      bot: stage === 'asking' ? target : sender,
      place: placeOf(handoffs, handoff),
      at,
      open: () => void (where && handoffs.bots.chats.openConversation(splitBotId(owner), where)),
    }
    if (problem?.reason) {
      const actions = [
        { label: 'Retry', run: () => handoffs.retry(id) },
        { label: 'Dismiss', run: () => handoffs.dismiss(id) },
      ]
      return [{ ...item, id: ref, kind: 'failed-turn', text: problem.reason, actions }]
    }
    return (handoffs.turns.progress.value[ref]?.requests ?? []).map((request) => ({
      ...item,
      id: `${ref} ${request.id}`,
      kind: 'request',
      text: withoutMarks(handoff.text),
      request: { request, answer: (answer) => handoffs.turns.answer(ref, request.id, answer) },
    }))
  })
}
