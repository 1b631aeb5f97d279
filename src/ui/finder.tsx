import type { ComponentChildren } from 'preact'
import { isComposing } from './keys'
import './list-row.css'

function navigate(event: KeyboardEvent & { currentTarget: HTMLElement }): void {
  const stops = [...event.currentTarget.querySelectorAll<HTMLElement>('input,.mu-steady button')]
  const at = stops.indexOf(event.target as HTMLElement)
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key]
  if (isComposing(event) || !(step || (event.key === 'Enter' && at === 0))) return
  event.preventDefault()
  if (step) stops[at + step]?.focus()
  else stops[1]?.click()
}

/** Holds a search box and a `.mu-steady` list. The arrow keys move through them, and Enter in the box takes the first. */
export function Finder({ children }: { children: ComponentChildren }) {
  return (
    // biome-ignore lint/a11y/noStaticElementInteractions: the keys come from the box and buttons inside
    <div class="mu-stack" onKeyDown={navigate}>
      {children}
    </div>
  )
}
