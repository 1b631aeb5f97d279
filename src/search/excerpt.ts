import { fold, oneLine } from '../core/text'

const LEAD = 30
const TRAIL = 160

/** The text as it was written, around the first word that it holds: what precedes, the match, and what follows. */
export function excerpt(written: string, words: readonly string[]): [string, string, string] {
  const text = oneLine(written)
  const folded = fold(text)
  const word = words.find((sought) => folded.includes(sought)) ?? ''
  const at = folded.indexOf(word)
  const start = word ? unfold(text, at) : 0
  // A match may end inside a character that folds to several, such as a Hangul syllable.
  const last = unfold(text, at + word.length - 1)
  const end = word ? last + (/^.[\u0300-\u036f]*/u.exec(text.slice(last, last + 9))?.[0].length ?? 0) : 0
  const lead =
    start > LEAD ? `…${text.slice(start - LEAD, start).replace(/^[\udc00-\udfff]/, '')}` : text.slice(0, start)
  return [lead, text.slice(start, end), text.slice(end, end + TRAIL)]
}

/** Where the character lies that gave the folded text its position `at`. Folding changes lengths, but not order. */
function unfold(text: string, at: number): number {
  let [low, high] = [0, text.length]
  while (low < high) {
    const middle = (low + high) >> 1
    if (fold(text.slice(0, middle + 1)).length > at) high = middle
    else low = middle + 1
  }
  return /[\udc00-\udfff]/.test(text.charAt(low)) ? low - 1 : low
}
