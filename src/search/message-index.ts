import * as v from 'valibot'
import { fold, hasWords } from '../core/text'
import type { Logged, Message } from '../rooms/engine/entries'
import type { Format } from '../storage/format'

/** A slice's messages, in order. `text` has a folded line for each: one long text is scanned far faster than many. */
const SliceSchema = v.object({ text: v.string(), seqs: v.array(v.number()), ats: v.array(v.number()) })
export type IndexSlice = v.InferOutput<typeof SliceSchema>
export const INDEX_FORMAT: Format<IndexSlice> = { name: 'search index', version: 1, schema: SliceSchema }

/** What a member wrote before it failed or was stopped shows in the room, so it counts too. */
export const isSaid = (entry: Logged): entry is Message => 'id' in entry && 'text' in entry

export function indexOf(entries: Logged[]): IndexSlice {
  const said = entries.filter(isSaid)
  return {
    text: said.map(({ text }) => fold(text)).join('\n'),
    seqs: said.map(({ seq }) => seq),
    ats: said.map(({ at }) => at),
  }
}

/** The messages that hold every word, newest first. */
export function placesIn({ text, seqs, ats }: IndexSlice, words: string[]): { seq: number; at: number }[] {
  const lines = hasWords(text, words) ? text.split('\n') : []
  return lines.flatMap((line, n) => (hasWords(line, words) ? { seq: seqs[n] ?? 0, at: ats[n] ?? 0 } : [])).reverse()
}
