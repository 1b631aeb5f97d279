import type { BotId } from '../bots/bot'
import { listOf, plural } from '../core/text'
import type { Limit, Logged, Style } from './engine/entries'
import type { Room } from './room'

export const STYLE_WORDS: Record<Style, [label: string, meaning: string]> = {
  discuss: ['Discuss', 'Members take turns, and go on until nobody has more to add.'],
  round: ['One round', 'Each member answers once, in turn.'],
  parallel: ['All at once', 'Members answer at the same time.'],
  lead: ['Lead', 'The lead answers, and pulls the others in.'],
}

export const OUTCOME_WORDS = {
  replied: 'replied',
  passed: 'passed',
  failed: 'failed',
  stopped: 'stopped',
  uncertain: 'outcome unknown',
}

export function namesOf(room: Room, ids: readonly BotId[]): string {
  return listOf([...new Set(ids)].map((id) => room.bots.roster.titleOf(id)))
}

export function pauseText(room: Room, limit: Limit, allowed: number, waiting: readonly BotId[]): string {
  const unit = { rounds: 'round', messages: 'bot message', tokens: 'token' }[limit]
  const reached = allowed ? `the limit of ${plural(allowed, unit)}` : `the ${unit} limit`
  return `Paused at ${reached}${waiting.length > 0 ? `, with ${namesOf(room, waiting)} waiting` : ''}.`
}

/** What an entry that is nobody's message says to the reader. Most say nothing. */
export function eventText(room: Room, entry: Logged): string | undefined {
  if (entry.kind === 'paused') return pauseText(room, entry.limit, entry.allowed, entry.waiting)
  if (entry.kind === 'topic') return 'New topic: members start afresh here.'
  if (entry.kind === 'note') return entry.text
  if (entry.kind !== 'stop') return undefined
  return entry.waiting.length > 0 ? `Stopped before ${namesOf(room, entry.waiting)} could speak.` : undefined
}
