import type {
  BlockNode,
  BlockParseContext,
  InlineNode,
  InlineParser,
  ListItemNode,
  TableCellNode,
  TextNode,
} from '@tanstack/markdown'
import { autolinksExtension } from '@tanstack/markdown/extensions/autolinks'
import { parseMarkdown } from '@tanstack/markdown/parser'
import { cellsOf, lookalikeAt, tidyLines, tidyRow } from './markdown-habits'

/** Longer text is shown and searched as plain text. */
export const MAX_MARKDOWN_LENGTH = 100_000
// Short table rows are padded, so a little text can stand for a huge page.
const MAX_BLOCKS_AND_CELLS = 20_000
/** The parser's patterns go back over such a run once for each character in it. */
const LONG_RUN = /(?<![ \t#*])[ \t#*]{500}/

export type Block = BlockNode | { type: 'plain'; children: [TextNode] }
export type MarkdownNode = Block | InlineNode | ListItemNode | TableCellNode

const lookalikes: InlineParser = {
  markers: '![*_',
  parse({ source, index }) {
    const value = lookalikeAt(source, index)
    return value ? { node: { type: 'text', value }, length: value.length } : undefined
  },
}

const INDENT = /^(?: {4}|\t)/

/** The parser knows only fenced code. */
function indentedCode({ lines, index, consume }: BlockParseContext): BlockNode | undefined {
  let end = index
  while (INDENT.test(lines[end] ?? '')) end++
  if (end === index) return undefined
  consume(end - index)
  const code = lines.slice(index, end).map((line) => line.replace(INDENT, ''))
  return { type: 'code', value: code.join('\n') }
}

/** Tidies the rows of the table that starts here, if one does, and gives the number of its cells. */
function prepareTable({ lines, index }: BlockParseContext): number {
  const [head = '', rule = ''] = [lines[index], lines[index + 1]]
  const columns = cellsOf(rule).length
  if (!rule.includes('-') || /[^\s|:-]/.test(rule) || !head.includes('|') || cellsOf(head).length !== columns) return 0
  let end = index + 2
  for (; lines[end]?.includes('|'); end++) lines[end] = tidyRow(lines[end] ?? '', columns)
  while (lines[end]?.trim()) end++
  return columns * (end - index)
}

function parseWithinLimits(text: string): Block[] {
  let left = MAX_BLOCKS_AND_CELLS
  let blocks: Block[] | undefined
  const parseBlock = (context: BlockParseContext): BlockNode | undefined => {
    const { lines, index } = context
    // Given the text directly, the parser would take `[Note]: important` for a link's definition and show nothing.
    if (!blocks) {
      blocks = []
      blocks = context.parseBlocks(tidyLines(text.replace(/\r\n?/g, '\n')))
      return undefined
    }
    left -= 1 + prepareTable(context)
    if (left < 0) throw new RangeError('Too many blocks and cells')
    // Of a fence's words only the language is used, and the parser would expand `{1-999}` there into line numbers.
    lines[index] = (lines[index] ?? '').replace(/^( {0,3}(?:```|~~~)[^{=]*)[{=].*/, '$1')
    return indentedCode(context)
  }
  const extensions = [{ name: 'muster', parseBlock, inlineParser: lookalikes }, autolinksExtension()]
  parseMarkdown('placeholder', { headingIds: false, extensions })
  return blocks ?? []
}

/** Raw HTML is never recognised, so it stays ordinary text. */
export function lexMarkdown(text: string): Block[] {
  try {
    if (text.length <= MAX_MARKDOWN_LENGTH && !LONG_RUN.test(text)) return parseWithinLimits(text)
  } catch (error) {
    console.debug('[muster] Showing Markdown as plain text:', String(error))
  }
  return [{ type: 'plain', children: [{ type: 'text', value: text }] }]
}

/**
 * Every run of prose, in reading order: no code, link or picture. Highlighting and routing both take their text here,
 * which is why a mention is marked exactly when it routes.
 */
export function* walkProse(nodes: readonly MarkdownNode[]): Generator<TextNode> {
  for (const node of nodes) {
    if (node.type === 'text') yield node
    else if (node.type === 'table') yield* walkProse([node.header, ...node.rows].flat())
    else if ('items' in node) for (const item of node.items) yield* walkProse(item.children)
    else if ('children' in node && node.type !== 'link') yield* walkProse(node.children)
  }
}
