import { useMemo, useState } from 'preact/hooks'
import { blockHtml, type Decorate, sanitize } from './markdown-html'
import { createStreamLexer } from './markdown-stream'
import { lexMarkdown, type Block as Parsed } from './prose'
import './base.css'
import './markdown.css'

interface MarkdownProps {
  text: string
  streaming?: boolean
  /** Marks ranges of prose. Keep the function the same between renders, or every block is built again. */
  decorate?: Decorate
  onLink: (url: string) => void
}

function Block({ token, images, decorate }: { token: Parsed; images: ReadonlySet<string>; decorate?: Decorate }) {
  const html = useMemo(() => blockHtml(token, images, decorate), [token, images, decorate])
  const clean = useMemo(() => sanitize(html), [html])
  return <div class="mu-md-block" dangerouslySetInnerHTML={{ __html: clean }} />
}

async function copyCode(button: HTMLElement): Promise<void> {
  try {
    await navigator.clipboard.writeText(button.closest('.mu-md-code')?.querySelector('code')?.textContent ?? '')
    button.textContent = 'Copied'
  } catch (error) {
    console.error('[muster]', error)
    button.textContent = 'Could not copy'
  }
  button.onblur = button.onpointerleave = () => button.replaceChildren('Copy')
}

/** Untrusted text as Markdown. */
export function Markdown({ text, streaming, decorate, onLink }: MarkdownProps) {
  const [images, setImages] = useState<ReadonlySet<string>>(new Set())
  const lex = useMemo(() => (streaming ? createStreamLexer() : lexMarkdown), [streaming])
  const blocks = useMemo(() => lex(text), [lex, text])

  const onClick = (event: MouseEvent) => {
    const control = (event.target as Element).closest<HTMLElement>('a, button')
    if (!control || event.button > 1 || !(event.currentTarget as Element).contains(control)) return
    event.preventDefault()
    const href = control.getAttribute('href')
    if (href) onLink(href)
    else if (control.dataset.image) setImages(new Set(images).add(control.dataset.image))
    else void copyCode(control)
  }
  return (
    // biome-ignore lint/a11y: it only relays the clicks of the links and buttons inside, which the keyboard reaches
    <div class="mu-md mu-selectable" onClick={onClick} onAuxClick={onClick}>
      {blocks.map((token, index) => (
        <Block key={index} token={token} images={images} decorate={decorate} />
      ))}
    </div>
  )
}
