// Where what models and people write is not what a strict reading of Markdown takes it for.

/** Only looks like Markdown, and would lose characters if it were read as such. */
const LOOKALIKE = new RegExp(
  [
    // handlers[0](event), or a link that could not be opened
    /!?\[[^[\]\n]*\]\((?!<?https?:\/\/|mailto:)/,
    // 2 * 3, 2*3, x**2
    /\*+(?=\s)|(?<=[a-z\d)])\*+(?=[a-z\d(])/,
    // COUNT(*), *.js, src/**/*.ts
    /\*(?=[),]|\.\w)|(?<=\/)\*+(?=[/.])|\*\*\/\*/,
    // *args, __init__
    /\*+(?:kw)?args\b(?!\*)|__[a-z]+__/,
  ]
    .map((part) => part.source)
    .join('|'),
  'iy',
)

export function lookalikeAt(text: string, index: number): string | undefined {
  LOOKALIKE.lastIndex = index
  return LOOKALIKE.exec(text)?.[0]
}

/** Indents what belongs to a list item as deep as the parser asks, and keeps code on one line from opening a fence. */
export function tidyLines(text: string): string {
  let fence = ''
  /** How wide the numbered item's marker is, and how far its body falls short of that. */
  let width = 0
  let short: number | undefined
  const tidy = (written: string): string => {
    const line = fence
      ? written
      : written
          .replace(/^\t+(?=[-*+] |\d+[.)] )/, (tabs) => '    '.repeat(tabs.length))
          .replace(/^( *)```([^`]+)```/, '$1`$2`')
    const indent = line.search(/\S/)
    if (indent === 0 && !fence) [width, short] = [/^\d+[.)] /.exec(line)?.[0].length ?? 0, undefined]
    if (indent > 1) short ??= fence ? 0 : Math.max(0, width - indent)
    const mark = /^\s*(`{3,}|~{3,})/.exec(line)?.[1]
    if (mark?.startsWith(fence)) fence = fence ? '' : mark
    return indent > 1 ? ' '.repeat(short ?? 0) + line : line
  }
  return text.split('\n').map(tidy).join('\n')
}

export const cellsOf = (row: string): string[] =>
  row
    .trim()
    .replace(/^\||(?<!\\)\|$/g, '')
    .split(/(?<!\\)\|/)

/** The parser would split a cell at a bar in code, and drop what is past the last column. `<br>` breaks a cell's line. */
export function tidyRow(row: string, columns: number): string {
  const cells = cellsOf(
    row.replace(/`[^`]*`|<br ?\/?>/g, (found) => (found[0] === '<' ? '\n' : found.replace(/\\?\|/g, '\\|'))),
  )
  return `|${[...cells.slice(0, columns - 1), cells.slice(columns - 1).join('\\|')].join('|')}|`
}
