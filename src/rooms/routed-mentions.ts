import { type Mentionable, nameIndex, type Target } from '../bots/mention-names'
import { scanMentions } from '../bots/mention-scan'
import type { Decorate } from '../ui/markdown-html'
import type { Message } from './engine/entries'

/**
 * Marks the mentions by which a message did call on someone. A typo, a bot's own name, a teammate who was muted and
 * anything in a reply to a workflow's stage stay plain.
 */
export function routedMentions(
  message: Message,
  staged: boolean,
  seated: readonly Mentionable[],
  userName: string,
): Decorate {
  const byTurn = message.kind === 'turn'
  const called = message.kind === 'post' || (byTurn && staged) ? [] : (message.to ?? [])
  const to = called.filter((id) => !byTurn || id !== message.bot)
  const byName = message.kind !== 'user' || !(message.steer || message.stage)
  const routed = ({ word, ids }: Target): boolean => {
    if (word) return word === 'user' ? byTurn && message.asksUser === true : byName && to.length > 0
    return ids.length === 1 && to.includes(ids[0] ?? '')
  }
  return (prose) =>
    scanMentions(prose, nameIndex(seated, userName)).flatMap(({ start, end, target }) =>
      target && routed(target) ? { start, end, className: 'mu-mention' } : [],
    )
}
