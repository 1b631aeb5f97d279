import type { CodeBlockNode, ImageNode, TableCellNode, TableNode } from '@tanstack/markdown'
import DOMPurify from 'dompurify'
import { directionOf } from './direction'
import { highlight } from './highlight'
import { type Block, type MarkdownNode, walkProse } from './prose'

export interface Decoration {
  start: number
  end: number
  className: string
}
export type Decorate = (prose: string) => readonly Decoration[]

const entity = (char: string) => `&#${char.charCodeAt(0)};`
const escapeAll = (text: string) => text.replace(/[&<>\x22]/g, entity)
/** In prose, Markdown gives `&amp;` and its kin their meaning. */
const escapeProse = (text: string) => text.replace(/&(?!#?\w{1,32};)|[<>\x22]/g, entity).replaceAll('\n', '<br>')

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

function codeHtml({ value, lang }: CodeBlockNode): string {
  const text = value.replace(/\n$/, '')
  const language = /^[\w+#.-]{0,20}/.exec(lang ?? '')?.[0] ?? ''
  const copy = '<button type="button" class="mu-md-copy" data-copy>Copy</button>'
  const code = marked(text, highlight(text, language), escapeAll)
  return `<div class="mu-md-code" dir="ltr"><div class="mu-md-bar"><span>${language}</span>${copy}</div><pre tabindex="0"><code>${code}</code></pre></div>`
}

function imageHtml({ src, alt: text }: ImageNode, allowed: ReadonlySet<string>): string {
  const url = safeUrl(src)
  if (!url?.host) return escapeAll(`![${text}](${src})`)
  const source = escapeAll(url.href)
  const alt = escapeAll(text)
  return allowed.has(url.href)
    ? `<img src="${source}" alt="${alt}" referrerpolicy="no-referrer">`
    : `<button type="button" class="mu-md-image" data-image="${source}" title="${source}">Load image from ${escapeAll(url.host)}</button> ${alt}`
}

const TAGS = { strong: 'strong', emphasis: 'em', strike: 'del' }

/** One block as HTML. Every tag and class is written here; the text supplies only escaped content and checked URLs. */
export function blockHtml(block: Block, allowedImages: ReadonlySet<string>, decorate?: Decorate): string {
  const prose = new Set(walkProse([block]))
  const all = (nodes: readonly MarkdownNode[]): string => nodes.map(one).join('')
  const directed = (tag: string, node: MarkdownNode, inner: string, attributes = '') => {
    const words = [...walkProse([node])].map((run) => run.value).join(' ')
    return `<${tag} dir="${directionOf(words)}"${attributes}>${inner}</${tag}>`
  }
  const row = ({ align }: TableNode, tag: string, cells: TableCellNode[]) =>
    `<tr>${cells.map((cell, at) => `<${tag} class="mu-md-${align[at] ?? 'start'}">${all(cell.children)}</${tag}>`).join('')}</tr>`

  function one(node: MarkdownNode): string {
    switch (node.type) {
      case 'plain': {
        const [{ value }] = node.children
        return directed('p', node, marked(value, decorate?.(value) ?? [], escapeAll), ' class="mu-md-plain"')
      }
      case 'text':
        return marked(node.value, (prose.has(node) && decorate?.(node.value)) || [], escapeProse)
      case 'paragraph':
        return directed('p', node, all(node.children))
      case 'heading':
        return directed(`h${Math.min(node.depth + 2, 6)}`, node, all(node.children))
      case 'blockquote':
        return directed('blockquote', node, all(node.children))
      case 'list':
        return directed(node.ordered ? 'ol' : 'ul', node, all(node.items), node.ordered ? ` start="${node.start}"` : '')
      case 'listItem': {
        const [first, ...rest] = node.children
        const box = node.checked === undefined ? '' : node.checked ? '☑ ' : '☐ '
        return directed(
          'li',
          node,
          box + all(first?.type === 'paragraph' ? [...first.children, ...rest] : node.children),
        )
      }
      case 'table': {
        const body = node.rows.map((cells) => row(node, 'td', cells)).join('')
        return directed('table', node, `<thead>${row(node, 'th', node.header)}</thead><tbody>${body}</tbody>`)
      }
      case 'strong':
      case 'emphasis':
      case 'strike':
        return `<${TAGS[node.type]}>${all(node.children)}</${TAGS[node.type]}>`
      case 'break':
        return '<br>'
      case 'thematicBreak':
        return '<hr>'
      case 'code':
        return codeHtml(node)
      case 'inlineCode':
        return `<code dir="ltr">${escapeAll(node.value)}</code>`
      case 'link': {
        const href = escapeAll(safeUrl(node.href)?.href ?? '')
        const label = all(node.children)
        return href ? `<a href="${href}" title="${href}">${label}</a>` : `[${label}](${escapeAll(node.href)})`
      }
      case 'image':
        return imageHtml(node, allowedImages)
      default:
        // The other kinds come only from definitions, options and extensions that are off.
        return ''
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
