import { oneLine } from '../core/text'
import { hasAuthor, type Logged } from './engine/entries'
import type { Room } from './room'
import { eventText, OUTCOME_WORDS } from './wording'

/** Who said what, without the engine's bookkeeping. */
function transcriptOf(room: Room, entries: readonly Logged[]) {
  return entries.flatMap((entry) => {
    const at = new Date(entry.at).toISOString()
    if (hasAuthor(entry)) return { ...entry, at, name: room.authorOf(entry) }
    return entry.kind === 'reaction' || eventText(room, entry) ? { ...entry, at } : []
  })
}

export function toJson(room: Room, entries: readonly Logged[]): string {
  const { id, name, purpose, notes, members } = room.definition.peek()
  const file = { format: 'muster-room', version: 1, id, name, purpose, notes, members }
  return `${JSON.stringify({ ...file, entries: transcriptOf(room, entries) }, null, 2)}\n`
}

const inline = (text: string): string => oneLine(text).replace(/[\\`*_[\]<>&#~|!]/g, '\\$&')

/** Inside a fence longer than any of its own, a message cannot pose as a heading, hold HTML or load a picture. */
function fenced(text: string): string {
  const fence = '`'.repeat((text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length + 1), 3))
  return text && `${fence}text\n${text}\n${fence}`
}

export function toMarkdown(room: Room, entries: readonly Logged[]): string {
  const { name, purpose } = room.definition.peek()
  const blocks = entries.flatMap((entry) => {
    if (!hasAuthor(entry)) return noted(eventText(room, entry))
    const time = `${new Date(entry.at).toISOString().slice(0, 16).replace('T', ' ')} UTC`
    const ended = entry.kind === 'turn' && entry.outcome !== 'replied' ? ` · ${OUTCOME_WORDS[entry.outcome]}` : ''
    const notes =
      entry.kind === 'user'
        ? [entry.quote && `Replying to ${entry.quote.name}`, ...(entry.files ?? []).map((file) => `File: ${file.name}`)]
        : [entry.kind === 'turn' ? entry.reason : '']
    const role = entry.kind === 'user' ? 'user' : 'bot'
    return [`## ${inline(room.authorOf(entry))} (${role}) · ${time}${ended}`, ...notes.map(noted), fenced(entry.text)]
  })
  return `${[`# ${inline(name)}`, noted(purpose), ...blocks].filter(Boolean).join('\n\n')}\n`
}

function noted(text: string | undefined): string {
  return text?.trim() ? `*${inline(text)}*` : ''
}
