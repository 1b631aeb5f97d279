import { createElement as h, type ReactNode, useState } from 'react'
import { HOME_TABS } from '../panes'
import { button, Contributed, type ShellProps, useArea, useAtom } from './parts'

interface TabsProps extends ShellProps {
  zone: keyof typeof HOME_TABS
  homeTitle: string
  home: ReactNode
}

/** A pane mounts when it is first shown, and stays mounted behind the others. */
export function Tabs({ desktop, zone, homeTitle, home }: TabsProps) {
  const { panes } = desktop
  useArea(desktop, 'panes')
  useAtom(panes.front)
  const front = panes.shown(zone)
  const [mounted, setMounted] = useState<string[]>([HOME_TABS[zone]])
  if (!mounted.includes(front)) setMounted([...mounted, front])

  const tabs = [
    { id: HOME_TABS[zone], title: homeTitle, body: home },
    ...panes.inZone(zone).map((contribution) => ({
      id: contribution.id,
      title: contribution.title ?? contribution.id,
      body: h(Contributed, { desktop, contribution }),
    })),
  ]
  const closable = panes.workspaces.find(({ id }) => id === front)
  const tab = ({ id, title }: (typeof tabs)[number]) =>
    button(
      { key: id, role: 'tab', 'data-tree-tab': id, 'aria-selected': id === front, onClick: () => panes.show(id) },
      title,
    )
  const panel = ({ id, title, body }: (typeof tabs)[number]) =>
    h('div', { key: id, className: 'sim-pane', role: 'tabpanel', 'aria-label': title, hidden: id !== front }, body)

  return h(
    zone === 'main' ? 'main' : 'nav',
    { className: `sim-zone sim-${zone}` },
    h(
      'div',
      { className: 'sim-tabs' },
      h('div', { role: 'tablist' }, tabs.map(tab)),
      closable && button({ 'aria-label': `Close ${closable.title}`, onClick: () => panes.close(front) }, '×'),
    ),
    tabs.filter(({ id }) => mounted.includes(id)).map(panel),
  )
}

export function Tiles({ desktop }: ShellProps) {
  useArea(desktop, 'panes')
  return desktop.panes.inZone('right').map((contribution) => {
    const { id, title, data } = contribution
    return h(
      'aside',
      { key: id, className: 'sim-zone sim-tile', 'aria-label': title, style: { width: data?.width } },
      h('div', { className: 'sim-tabs' }, h('span', { 'data-tree-tab': id }, title)),
      h('div', { className: 'sim-pane' }, h(Contributed, { desktop, contribution })),
    )
  })
}
