/** For comparing and searching as people expect: case, accents, width and extra spaces do not count. */
export function fold(text: string): string {
  return oneLine(withoutAccents(text)).toLowerCase()
}

export function withoutAccents(text: string): string {
  return text.normalize('NFKD').replace(/[\u0300-\u036f]/g, '')
}

/** The folded words of a query. */
export function wordsOf(query: string): string[] {
  return [...new Set(fold(query).split(' '))].filter(Boolean)
}

/** A text matches when it holds every word, in any order and anywhere: Chinese has no spaces to split on. */
export function hasWords(folded: string, words: readonly string[]): boolean {
  return words.every((word) => folded.includes(word))
}

export function oneLine(text: string): string {
  return text.replace(/\s+/g, ' ').trim()
}

/** At most `max` UTF-16 units, ending in an ellipsis when cut, and never in half a character. */
export function clip(text: string, max: number): string {
  return text.length <= max ? text : `${text.slice(0, max - 1).replace(/[\ud800-\udbff]$/, '')}…`
}

const names = new Intl.ListFormat('en-GB')

/** "Ada, Bob and Cy". */
export function listOf(items: readonly string[]): string {
  return names.format(items)
}

export function plural(count: number, noun: string): string {
  return `${count.toLocaleString('en')} ${noun}${count === 1 ? '' : 's'}`
}
