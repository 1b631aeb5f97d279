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

/** Longer text is shown and searched as plain text. */
export const MAX_MARKDOWN_LENGTH = 100_000
// Short table rows are padded and one address can serve many links, so a little text can stand for a huge page.
const MAX_BLOCKS_AND_CELLS = 20_000
const MAX_ADDRESS_TEXT = 2 * MAX_MARKDOWN_LENGTH
/** The parser's patterns go back over such a run once for each character in it. */
const LONG_RUN = /(?<![ \t#*])[ \t#*]{500}/

export type Block = BlockNode | { type: 'plain'; children: [TextNode] }
export type MarkdownNode = Block | InlineNode | ListItemNode | TableCellNode

/** Only looks like Markdown: `handlers[0](event)`, a link that could not be opened, the stars in `2 * 3 * 4`. */
const LOOKALIKE = /!?\[[^[\]\n]*\]\((?!<?https?:\/\/|mailto:)|\*+(?=\s)/iy
const lookalikes: InlineParser = {
  markers: '![*',
  parse({ source, index }) {
    LOOKALIKE.lastIndex = index
    const value = LOOKALIKE.exec(source)?.[0]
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

/** How many blocks and cells the block that starts here can stand for. */
function weightOf({ lines, index }: BlockParseContext): number {
  const rule = lines[index + 1] ?? ''
  if (!rule.includes('-') || /[^\s|:-]/.test(rule)) return 1
  let end = index
  while (lines[end]?.trim()) end++
  return rule.split('|').length * (end - index)
}

function parseWithinLimits(text: string): Block[] {
  const left = { blocks: MAX_BLOCKS_AND_CELLS, addresses: MAX_ADDRESS_TEXT }
  const spend = (what: keyof typeof left, amount: number): void => {
    left[what] -= amount
    if (left[what] < 0) throw new RangeError(`Too many ${what}`)
  }
  const parseBlock = (context: BlockParseContext): BlockNode | undefined => {
    const { lines, index } = context
    spend('blocks', weightOf(context))
    // Of a fence's words only the language is used, and the parser would expand `{1-999}` there into line numbers.
    lines[index] = (lines[index] ?? '').replace(/^( {0,3}(?:```|~~~)[^{=]*)[{=].*/, '$1')
    return indentedCode(context)
  }
  const urlTransform = (url: string): string => {
    spend('addresses', url.length)
    return url
  }
  const extensions = [{ name: 'muster', parseBlock, inlineParser: lookalikes }, autolinksExtension()]
  return parseMarkdown(text, { frontmatter: false, headingIds: false, extensions, urlTransform }).children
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
