import { plural } from '../core/text'
import { type Definition, MAX_MEMBERS, MAX_ROOM_NAME } from './definition'
import type { Limits } from './engine/next'

/** Every roster read and every prompt carries them. */
const MAX_LENGTHS = { name: MAX_ROOM_NAME, purpose: 300, notes: 4000 }

/** Throws if the user's changes cannot be saved. */
export function checkSettings(changes: Partial<Definition>, userName = ''): void {
  if (userName.length > MAX_ROOM_NAME) throw new Error(`Your name can have ${MAX_ROOM_NAME} characters at most.`)
  if (changes.name === '') throw new Error('Give the room a name.')
  for (const field of ['name', 'purpose', 'notes'] as const) {
    const over = (changes[field]?.length ?? 0) - MAX_LENGTHS[field]
    if (over > 0) throw new Error(`Shorten the ${field} by ${plural(over, 'character')}.`)
  }
  const seats = changes.members?.length ?? 2
  if (seats < 2 || seats > MAX_MEMBERS) throw new Error(`A room seats 2 to ${MAX_MEMBERS} bots.`)
}

/** From the three fields as typed. Without a token budget, there is none. */
export function limitsFrom(rounds: string, messages: string, tokens: string): Limits {
  return {
    rounds: countFrom(rounds, 'Rounds'),
    messages: countFrom(messages, 'Bot messages'),
    ...(tokens.trim() && { tokens: countFrom(tokens, 'The token budget') }),
  }
}

/** Takes `50000`, `50,000`, `50 000` and `50k`. */
function countFrom(typed: string, label: string): number {
  const plain = typed
    .normalize('NFKC')
    .trim()
    .replace(/[\s,.'](?=\d{3}\b)/g, '')
  const [, digits, unit = ''] = /^(\d{1,9})\s?([km]?)$/.exec(plain.toLowerCase()) ?? []
  const count = Number(digits) * ({ k: 1e3, m: 1e6 }[unit] ?? 1)
  if (!count) throw new Error(`${label} must be a whole number, 1 or more.`)
  return count
}

export function toggled<T>(list: readonly T[], item: T): T[] {
  return list.includes(item) ? list.filter((other) => other !== item) : [...list, item]
}
