import { Lexer, type MarkedToken, type Token, Tokenizer, type Tokens } from 'marked'

/** Longer text, or text nested more deeply, is shown and searched as plain text. */
export const MAX_MARKDOWN_LENGTH = 100_000
const MAX_DEPTH = 24
// Short table rows are padded and one address can serve many links, so a little text can stand for a huge page.
const MAX_BLOCKS_AND_CELLS = 20_000
const MAX_ADDRESS_TEXT = 2 * MAX_MARKDOWN_LENGTH

/** Raw HTML is never recognised, so it stays ordinary text. */
class TextTokenizer extends Tokenizer {
  override html = () => undefined
  override tag = () => undefined
}

/** Each level of nesting reads its text again, so a bound on depth is a bound on cost. */
class BoundedLexer extends Lexer {
  private depth = 0
  private addressText = 0

  private nested<Result>(read: () => Result): Result {
    if (++this.depth > MAX_DEPTH) throw new RangeError('The Markdown is nested too deeply')
    const result = read()
    this.depth--
    return result
  }

  override blockTokens<List extends Token[]>(source: string, tokens?: List, clipped?: boolean): List {
    return this.nested(() => super.blockTokens(source, tokens, clipped) as List)
  }

  override inlineTokens(source: string, tokens?: Token[]): Token[] {
    const found = this.nested(() => joinEscapes(super.inlineTokens(source, tokens)))
    for (const token of found) if ('href' in token) this.addressText += token.href.length
    if (this.addressText > MAX_ADDRESS_TEXT) throw new RangeError('The links are too long')
    return found
  }

  override inline(source: string, tokens?: Token[]): Token[] {
    if (this.inlineQueue.length > MAX_BLOCKS_AND_CELLS) throw new RangeError('There are too many blocks and cells')
    return super.inline(source, tokens)
  }
}

/** Models write `@code\_review`; the escape must not cut the name in two. Works in place, as the lexer expects. */
function joinEscapes(tokens: Token[]): Token[] {
  let kept = 0
  for (const token of tokens) {
    if (token.type === 'escape' && '_-.'.includes(token.text)) token.type = 'text'
    const last = tokens[kept - 1]
    if (token.type === 'text' && last?.type === 'text') {
      last.text += token.text
      last.raw += token.raw
    } else tokens[kept++] = token
  }
  tokens.length = kept
  return tokens
}

function plainBlock(text: string): Token {
  return { type: 'plain', raw: text, tokens: [{ type: 'text', raw: text, text }] }
}

export function lexMarkdown(text: string): Token[] {
  if (text.length > MAX_MARKDOWN_LENGTH) return [plainBlock(text)]
  try {
    return new BoundedLexer({ gfm: true, breaks: true, tokenizer: new TextTokenizer() }).lex(text)
  } catch (error) {
    console.debug('[muster] Showing Markdown as plain text:', String(error))
    return [plainBlock(text)]
  }
}

/**
 * Every run of prose, in reading order: no code, link or picture. Highlighting and routing both take their text here,
 * which is why a mention is marked exactly when it routes.
 */
export function* walkProse(tokens: readonly Token[]): Generator<Tokens.Text> {
  for (const token of tokens as MarkedToken[]) {
    if (token.type === 'link' || token.type === 'image') continue
    if (token.type === 'list') yield* walkProse(token.items)
    else if (token.type === 'table')
      for (const cell of [token.header, ...token.rows].flat()) yield* walkProse(cell.tokens)
    else if ('tokens' in token && token.tokens) yield* walkProse(token.tokens)
    else if (token.type === 'text') yield token
  }
}
