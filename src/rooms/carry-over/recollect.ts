import * as v from 'valibot'
import type { BotId } from '../../bots/bot'
import { listOf } from '../../core/text'
import type { Transcript } from '../../gateway/stored-conversations'
import { findInTranscript } from '../../gateway/turn/transcript'
import type { EntryOf } from '../engine/entries'
import { outcomeOf } from '../turn-entry'

export type Said = EntryOf<'user' | 'post' | 'turn'>

/** One member's session for one topic. */
export interface Memory extends Transcript {
  bot: BotId
  topic: number
}

export interface Recollection {
  /** Oldest first. */
  messages: Said[]
  /** The turns that ended well, and the ids of the messages that each was given. */
  turns: { bot: BotId; id: string; given: string[] }[]
}

export interface Authors {
  withHandle(handle: string): BotId
  nameOf(bot: BotId): string
}

const HEADING = /^\[Muster room, turn (\w+)\]$/m
/** Only the first run of such lines: Hermes adds the contents of attached files below the prompt. */
const LINES = /(?:\n\{"id".*)+/
const SUMMARY = '[CONTEXT COMPACTION'

const Line = v.pipe(
  v.string(),
  v.parseJson(),
  v.object({
    id: v.string(),
    at: v.pipe(v.string(), v.transform(Date.parse), v.number()),
    author: v.string(),
    text: v.string(),
    replying_to: v.optional(v.object({ name: v.string(), text: v.string() })),
    files: v.optional(v.array(v.string())),
  }),
)

/** What the members' sessions tell of one topic. The prompts quote what was said, and each reply has its prompt's id. */
export function recollect(memories: Memory[], authors: Authors): Recollection {
  const views = memories.map((memory) => viewOf(memory, authors))
  // Each member is told everything in order, so the fullest view holds nearly all of the others.
  const said = new Map<string, Said>()
  for (const message of views.toSorted((a, b) => b.chain.length - a.chain.length).flatMap((view) => view.chain)) {
    const known = said.get(message.id)
    // A reply's own session knows its author and its whole text. A quotation has the time that the room gave it.
    if (known?.kind === 'turn' && message.kind === 'post') known.at = message.at
    else if (known?.kind === 'post' && message.kind === 'turn') said.set(message.id, { ...message, at: known.at })
    else if (!known) said.set(message.id, message)
  }
  const messages = [...said.values()].sort((a, b) => a.at - b.at)
  for (const { compacted, turns } of views) {
    // A summary has replaced prompts that can no longer show what they held.
    const last = compacted ? turns.findLast((turn) => turn.given.length > 0) : undefined
    const upTo = messages.findIndex(({ id }) => id === last?.given.at(-1))
    if (last) last.given = messages.slice(0, upTo + 1).map(({ id }) => id)
  }
  return { messages, turns: views.flatMap((view) => view.turns) }
}

function viewOf({ bot, messages: rows, running }: Memory, authors: Authors) {
  const prompts = rows.flatMap(({ role, text }, row) => {
    const heading = role === 'user' && !text.startsWith(SUMMARY) && HEADING.exec(text)
    if (!heading) return []
    return { row, id: heading[1] ?? '', quoted: quotedIn(text.slice(heading.index), authors) }
  })
  const chain: Said[] = []
  const turns: Recollection['turns'] = []
  for (const [index, { row, id, quoted }] of prompts.entries()) {
    chain.push(...quoted)
    const next = prompts[index + 1]
    const own = rows.slice(row, next?.row)
    const found = findInTranscript(own, id)
    if (found.state !== 'ended' || found.ending.outcome !== 'replied' || (running && !next)) continue
    turns.push({ bot, id, given: quoted.map((message) => message.id) })
    const { steps = [] } = found
    const { outcome, text } = outcomeOf({ ...found.ending, steps })
    // The gateway's clock is not the room's, and quotations give whole seconds.
    const stored = Math.floor((own.at(-1)?.at ?? 0) / 1000) * 1000
    const at = Math.max(chain.at(-1)?.at ?? 0, Math.min(stored, next?.quoted.at(-1)?.at ?? stored))
    if (outcome === 'replied')
      chain.push({ kind: 'turn', at, id, bot, name: authors.nameOf(bot), outcome, text, steps })
  }
  return { chain, turns, compacted: rows.some(({ text }) => text.startsWith(SUMMARY)) }
}

function quotedIn(prompt: string, authors: Authors): Said[] {
  return (LINES.exec(prompt)?.[0] ?? '').split('\n').flatMap((line): Said[] => {
    const parsed = v.safeParse(Line, line)
    if (!parsed.success) return []
    const { id, at, author, text, replying_to, files } = parsed.output
    if (author !== 'user') {
      const bot = authors.withHandle(author.slice(1))
      return [{ kind: 'post', at, id, bot, name: authors.nameOf(bot), text }]
    }
    const warning = files && `Sent from another computer with ${listOf(files)}.`
    const quote = replying_to && { id: '', ...replying_to }
    return [{ kind: 'user', at, id, text, to: [], style: 'discuss', quote, warning }]
  })
}
