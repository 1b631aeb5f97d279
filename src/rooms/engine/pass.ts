/** What a member says when it has nothing to add. */
export const PASS = '(pass)'

/** Models dress the word up: `Pass.`, `*(pass)*`, `[PASS]`, `（pass）`. */
const OPEN = '[\\s*_`"“(（[]{0,8}'
const CLOSE = '[\\s*_`"”)）\\].。]{0,8}'
const WHOLE = new RegExp(`^${OPEN}pass${CLOSE}$`, 'i')
const BEGINNING = new RegExp(`^${OPEN}(?:p(?:a(?:s(?:s${CLOSE})?)?)?)?$`, 'i')

export function isPass(text: string): boolean {
  return WHOLE.test(text.trim())
}

/** The part of an unfinished reply that is safe to show: a last line that may yet become a pass is held back. */
export function withoutPossiblePass(text: string): string {
  const trimmed = text.trimEnd()
  const lastLine = trimmed.lastIndexOf('\n') + 1
  return BEGINNING.test(trimmed.slice(lastLine)) ? trimmed.slice(0, lastLine).trimEnd() : text
}

/** A reply that says something and then passes still said it. */
export function withoutClosingPass(text: string): string {
  return text
    .trimEnd()
    .replace(/\n\(pass\)\.?$/i, '')
    .trimEnd()
}
