const KEYWORDS =
  /\b(?:as|async|await|break|case|catch|class|const|continue|def|do|done|elif|else|enum|except|export|extends|false|False|fi|finally|fn|for|from|func|function|if|impl|import|in|interface|let|match|new|nil|None|null|pub|raise|return|static|struct|switch|then|throw|true|True|try|type|use|var|while|with|yield)\b/
// A string or comment that is never closed still matches, so no text is scanned twice. \x22 and \x27 are the quotes.
const STRING = /\x22(?:\\.|[^\x22\\\n])*\x22?|(?<!\w)\x27(?:\\.|[^\x27\\\n])*\x27?|`[^`]*`?/
const grammar = (comment: RegExp) =>
  new RegExp([comment, STRING, /\b\d[\w.]*/, KEYWORDS].map((part) => `(${part.source})`).join('|'), 'g')

const HASH = grammar(/(?<!\S)#.*/)
const SLASH = grammar(/\/\/.*|\/\*[\s\S]*?(?:\*\/|$)/)
const KINDS = ['comment', 'string', 'number', 'keyword']

/** Ranges to colour in a block of code. A language that is not known gets none. */
export function highlight(code: string, language: string): { start: number; end: number; className: string }[] {
  const hash = /^(py(thon)?|(ba|z)?sh|shell|ruby|rb|ya?ml|toml|r|perl|dockerfile)$/i.test(language)
  const slash = /^([jt]sx?|(java|type)script|jsonc?|java|c|cpp|c\+\+|cs(harp)?|go|rust|rs|swift|kotlin|php)$/i.test(
    language,
  )
  if (!hash && !slash) return []
  return [...code.matchAll(hash ? HASH : SLASH)].map((match) => ({
    start: match.index,
    end: match.index + match[0].length,
    className: `mu-code-${KINDS[match.slice(1).findIndex(Boolean)]}`,
  }))
}
