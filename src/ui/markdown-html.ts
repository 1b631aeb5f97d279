import DOMPurify from 'dompurify'
import type { MarkedToken, Token, Tokens } from 'marked'
import { directionOf } from './direction'
import { highlight } from './highlight'
import { walkProse } from './prose'

export interface Decoration {
  start: number
  end: number
  className: string
}
export type Decorate = (prose: string) => readonly Decoration[]

const entity = (char: string) => `&#${char.charCodeAt(0)};`
const escapeAll = (text: string) => text.replace(/[&<>\x22]/g, entity)
/** In prose, Markdown gives `&amp;` and its kin their meaning. */
const escapeProse = (text: string) => text.replace(/&(?!\w{1,32};)|[<>\x22]/g, entity)

function marked(text: string, ranges: readonly Decoration[], encode: (text: string) => string): string {
  let html = ''
  let at = 0
  for (const { start, end, className } of ranges.toSorted((a, b) => a.start - b.start)) {
    if (start < at) continue
    html += `${encode(text.slice(at, start))}<span class="${escapeAll(className)}">${encode(text.slice(start, end))}</span>`
    at = end
  }
  return html + encode(text.slice(at))
}

function safeUrl(href: string): URL | undefined {
  const address = href.replaceAll('&amp;', '&')
  return /^(https?:\/\/|mailto:)/i.test(address) && URL.canParse(address) ? new URL(address) : undefined
}

function codeHtml({ text, lang }: Tokens.Code): string {
  const language = /^[\w+#.-]{0,20}/.exec(lang ?? '')?.[0] ?? ''
  const copy = '<button type="button" class="mu-md-copy" data-copy>Copy</button>'
  const code = marked(text, highlight(text, language), escapeAll)
  return `<div class="mu-md-code" dir="ltr"><div class="mu-md-bar"><span>${language}</span>${copy}</div><pre tabindex="0"><code>${code}</code></pre></div>`
}

function imageHtml({ href, text, raw }: Tokens.Image, allowed: ReadonlySet<string>): string {
  const url = safeUrl(href)
  if (!url?.host) return escapeAll(raw)
  const source = escapeAll(url.href)
  const alt = escapeProse(text)
  return allowed.has(url.href)
    ? `<img src="${source}" alt="${alt}" referrerpolicy="no-referrer">`
    : `<button type="button" class="mu-md-image" data-image="${source}" title="${source}">Load image from ${escapeAll(url.host)}</button> ${alt}`
}

/** One block as HTML. Every tag and class is written here; the text supplies only escaped content and checked URLs. */
export function blockHtml(block: Token, allowedImages: ReadonlySet<string>, decorate?: Decorate): string {
  const prose = new Set<Token>(walkProse([block]))
  const all = (tokens: Token[] = []): string => tokens.map(one).join('')
  const directed = (tag: string, token: Token, inner: string, attributes = '') => {
    const words = [...walkProse([token])].map((run) => run.text).join(' ')
    return `<${tag} dir="${directionOf(words)}"${attributes}>${inner}</${tag}>`
  }
  const row = (tag: string, cells: Tokens.TableCell[]) =>
    `<tr>${cells.map((cell) => `<${tag} class="mu-md-${cell.align ?? 'start'}">${all(cell.tokens)}</${tag}>`).join('')}</tr>`

  function one(generic: Token): string {
    if (generic.type === 'plain')
      return directed(
        'p',
        generic,
        marked(generic.raw, decorate?.(generic.raw) ?? [], escapeAll),
        ' class="mu-md-plain"',
      )
    const token = generic as MarkedToken
    switch (token.type) {
      case 'text':
        if (token.tokens) return all(token.tokens)
        return marked(token.text, (prose.has(token) && decorate?.(token.text)) || [], escapeProse)
      case 'paragraph':
        return directed('p', token, all(token.tokens))
      case 'heading':
        return directed(`h${Math.min(token.depth + 2, 6)}`, token, all(token.tokens))
      case 'blockquote':
        return directed('blockquote', token, all(token.tokens))
      case 'list':
        return directed(
          token.ordered ? 'ol' : 'ul',
          token,
          all(token.items),
          token.ordered ? ` start="${token.start}"` : '',
        )
      case 'list_item':
        return directed('li', token, all(token.tokens))
      case 'checkbox':
        return token.checked ? '☑ ' : '☐ '
      case 'table': {
        const body = token.rows.map((cells) => row('td', cells)).join('')
        return directed('table', token, `<thead>${row('th', token.header)}</thead><tbody>${body}</tbody>`)
      }
      case 'strong':
      case 'em':
      case 'del':
        return `<${token.type}>${all(token.tokens)}</${token.type}>`
      case 'br':
      case 'hr':
        return `<${token.type}>`
      case 'code':
        return codeHtml(token)
      case 'codespan':
        return `<code dir="ltr">${escapeAll(token.text)}</code>`
      case 'link': {
        const href = escapeAll(safeUrl(token.href)?.href ?? '')
        return href ? `<a href="${href}" title="${href}">${all(token.tokens)}</a>` : escapeAll(token.raw)
      }
      case 'image':
        return imageHtml(token, allowedImages)
      case 'escape':
        return escapeAll(token.text)
      case 'space':
      case 'def':
        return ''
      default:
        return escapeAll(token.raw)
    }
  }
  return one(block)
}

const PLAIN_ATTRIBUTES = ['class', 'dir', 'title', 'alt', 'start', 'type', 'tabindex', 'referrerpolicy', 'data-copy']
const ALLOWED = {
  ALLOWED_TAGS:
    'p h3 h4 h5 h6 blockquote ol ul li table thead tbody tr th td strong em del br hr div pre code span a img button'.split(
      ' ',
    ),
  ALLOWED_ATTR: [...PLAIN_ATTRIBUTES, 'href', 'src', 'data-image'],
  ADD_URI_SAFE_ATTR: PLAIN_ATTRIBUTES,
  ALLOWED_URI_REGEXP: /^(https?|mailto):/i,
  ALLOW_DATA_ATTR: false,
}

/** The last guard, should `blockHtml` ever let markup through. */
export const sanitize = (html: string): string => DOMPurify.sanitize(html, ALLOWED)
