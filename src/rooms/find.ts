import { fold } from '../core/text'
import type { Logged } from './engine/entries'

const folded = new WeakMap<Logged, string>()

function searchable(entry: Logged): string {
  if (!('text' in entry)) return ''
  const files = (entry.kind === 'user' && entry.files?.map((file) => file.name)) || []
  const text = folded.get(entry) ?? fold([entry.text, ...files].join(' '))
  folded.set(entry, text)
  return text
}

/** The places of the entries that hold the words, newest first. */
export function findInLog(entries: readonly Logged[], query: string): number[] {
  const wanted = fold(query)
  return wanted ? entries.flatMap((entry) => (searchable(entry).includes(wanted) ? entry.seq : [])).reverse() : []
}
