import { createElement as h, useEffect, useState } from 'react'
import { flushSync } from 'react-dom'
import { createRoot } from 'react-dom/client'
import { Atom } from '../atom'
import type { SimulatedDesktop } from '../desktop'
import { ChatPane } from './chat'
import { Palette } from './palette'
import { Area, button, type ShellProps, useAtom } from './parts'
import { Sessions } from './sessions'
import { SHELL_CSS } from './style'
import { Tabs, Tiles } from './tabs'
import { THEME_CSS } from './theme'
import { ToastStack } from './toasts'

export type Mode = 'light' | 'dark'

const comboOf = ({ ctrlKey, metaKey, altKey, shiftKey, key }: KeyboardEvent) =>
  [(ctrlKey || metaKey) && 'mod', altKey && 'alt', shiftKey && 'shift', key.toLowerCase()].filter(Boolean).join('+')

function Shell({ desktop, mode }: ShellProps & { mode: Atom<Mode> }) {
  const [paletteOpen, setPaletteOpen] = useState(false)
  const { profile } = useAtom(desktop.chat.view)
  const otherMode = useAtom(mode) === 'dark' ? 'light' : 'dark'
  useEffect(() => {
    function onKeyDown(event: KeyboardEvent) {
      if (comboOf(event) === 'mod+k') setPaletteOpen((open) => !open)
      else if (!desktop.pressKey(comboOf(event))) return
      event.preventDefault()
    }
    window.addEventListener('keydown', onKeyDown)
    return () => window.removeEventListener('keydown', onKeyDown)
  }, [desktop])

  return h(
    'div',
    { className: 'sim-window' },
    h('style', null, THEME_CSS + SHELL_CSS),
    h(
      'div',
      { className: 'sim-zones' },
      h(Tabs, { desktop, zone: 'sidebar', homeTitle: 'Sessions', home: h(Sessions, { desktop }) }),
      h(Tabs, { desktop, zone: 'main', homeTitle: 'Chat', home: h(ChatPane, { desktop }) }),
      h(Tiles, { desktop }),
    ),
    h(
      'footer',
      { className: 'sim-status' },
      h('span', null, profile),
      h(Area, { desktop, area: 'statusBar.left' }),
      h('span', { style: { flex: 1 } }),
      h(Area, { desktop, area: 'statusBar.right' }),
      button({ onClick: () => setPaletteOpen(true) }, 'Commands (Ctrl+K)'),
      button({ onClick: () => mode.set(otherMode) }, `Switch to ${otherMode}`),
    ),
    h(ToastStack, { desktop }),
    paletteOpen && h(Palette, { desktop, close: () => setPaletteOpen(false) }),
  )
}

/** Draws a simulated Desktop into `element`. */
export function mountShell(desktop: SimulatedDesktop, element: HTMLElement, initialMode: Mode = 'light') {
  const page = element.ownerDocument.documentElement
  const mode = new Atom(initialMode)
  mode.subscribe((value) => {
    page.classList.toggle('dark', value === 'dark')
    page.dataset.hermesMode = value
  })
  const root = createRoot(element)
  flushSync(() => root.render(h(Shell, { desktop, mode })))
  return { mode, unmount: () => root.unmount() }
}
