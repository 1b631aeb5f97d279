import type { Logged } from '../../src/rooms/engine/entries'
import type { Room } from '../../src/rooms/room'
import type { ModelCall } from '../script'
import { done, until } from './time'

const nameOf = (bot: string) => bot.replace('local/', '')

export async function logOf(room: Room): Promise<Logged[]> {
  return done(room.log.journal.state().then(({ seq }) => room.log.journal.read(0, seq)))
}

/** The log in short: `user: hi`, `ada: hello`, `bob passed`, `paused: rounds`. */
export async function transcript(room: Room) {
  return (await logOf(room)).flatMap((entry) => {
    if (entry.kind === 'user') return `user: ${entry.text}`
    if (entry.kind === 'paused') return `paused: ${entry.limit}`
    if (entry.kind !== 'turn' && entry.kind !== 'post') return []
    const said = entry.kind === 'post' || entry.outcome === 'replied'
    return said ? `${nameOf(entry.bot)}: ${entry.text}` : `${nameOf(entry.bot)} ${entry.outcome}`
  })
}

export const settled = (room: Room, limitMs?: number) => until(() => !room.running.value, limitMs)

/** Sends a message and waits for the room to settle. */
export async function ask(room: Room, text: string, more = {}) {
  await done(room.send({ text, ...more }))
  await settled(room)
}

/** The room messages in a member's prompt. */
export function messagesIn({ prompt }: Pick<ModelCall, 'prompt'>): { id: string; author: string; text: string }[] {
  return prompt.split('\n').flatMap((line) => (line.startsWith('{"id"') ? JSON.parse(line) : []))
}

/** What the user wrote, of the messages in a member's prompt. */
export const questionsIn = (call: Pick<ModelCall, 'prompt'>) =>
  messagesIn(call).flatMap(({ author, text }) => (author === 'user' ? text : []))

/** A member that answers the user, naming each question, and passes on everything else. */
export const answersOnce = (call: ModelCall) =>
  questionsIn(call).length > 0 ? `re ${questionsIn(call).join(' + ').replaceAll('@', '')}` : '(pass)'

/** A promise for a script's `hold`, and the function that ends it. */
export function gate() {
  let open = () => {}
  const opened = new Promise<void>((resolve) => (open = resolve))
  return { opened, open }
}
