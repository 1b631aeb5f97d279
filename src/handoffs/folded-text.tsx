import { useSignal } from '@preact/signals'
import { plainPreview } from '../bots/preview'
import { oneLine } from '../core/text'
import { Markdown } from '../ui/markdown'
import './folded-text.css'

/** The start of some Markdown as one plain line. Headings, lists and quotes are known only at the start of a line. */
export function withoutMarks(text: string): string {
  const lines = text.slice(0, 300).split('\n')
  return oneLine(
    lines.map((line) => plainPreview(line.replace(/^\s*\|.*/, (row) => row.replaceAll('|', ' ')))).join(' '),
  )
}

interface Props {
  text: string
  /** Longer text shows as one line until it is opened. */
  foldAbove: number
  onLink(url: string): void
}

export function FoldedText({ text, foldAbove, onLink }: Props) {
  const open = useSignal(false)
  const whole = <Markdown text={text} onLink={onLink} />
  if (text.length <= foldAbove) return whole
  return (
    <details class="mu-folded" onToggle={({ currentTarget }) => (open.value = currentTarget.open)}>
      <summary class="mu-clip" dir="auto">
        {open.value ? 'Show less' : withoutMarks(text) || 'Show more'}
      </summary>
      {open.value && whole}
    </details>
  )
}
