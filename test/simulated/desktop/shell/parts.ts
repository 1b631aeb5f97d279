import { Component, createElement as h, type ReactNode, useSyncExternalStore } from 'react'
import type { Atom } from '../atom'
import type { Contribution } from '../contributions'
import type { SimulatedDesktop } from '../desktop'

export interface ShellProps {
  desktop: SimulatedDesktop
}

export const useAtom = <T>(atom: Atom<T>) => useSyncExternalStore(atom.listen, atom.get)

export function useArea(desktop: SimulatedDesktop, area: string) {
  useAtom(desktop.contributions.all)
  return desktop.contributions.inArea(area)
}

export const button = (props: Record<string, unknown>, ...children: ReactNode[]) =>
  h('button', { type: 'button', ...props }, ...children)

/** Draws a contribution. Its `render` is the component, so a new function remounts it, as in Desktop. */
export class Contributed extends Component<ShellProps & { contribution: Contribution }, { error?: Error }> {
  override state: { error?: Error } = {}

  static getDerivedStateFromError = (error: Error) => ({ error })

  override componentDidCatch(error: Error) {
    this.props.desktop.errors.push(error)
  }

  override render() {
    const { id, render, data } = this.props.contribution
    if (this.state.error) return h('p', { role: 'alert' }, `${id} failed: ${this.state.error.message}`)
    const draw = render ?? data?.render
    if (draw) return h(draw)
    return button({ title: data?.title, onClick: () => data?.onSelect?.() }, data?.label, data?.detail)
  }
}

export function Area({ desktop, area }: ShellProps & { area: string }) {
  return useArea(desktop, area).map((contribution) => h(Contributed, { key: contribution.id, desktop, contribution }))
}
