import { Atom } from './atom'
import type { Contribution, Contributions } from './contributions'

export type Zone = 'sidebar' | 'main' | 'right'

export interface WorkspaceOptions {
  render: () => any
  title?: string
  minWidth?: string
  onClose?: () => void
}

/** Desktop's own tab in each zone that has one. */
export const HOME_TABS = { sidebar: 'sessions', main: 'workspace' } as const

function zoneOf({ data }: Contribution): Zone {
  if (data?.dock?.pane === 'sessions' || data?.placement === 'left') return 'sidebar'
  if (data?.dock) return data.dock.pos === 'center' ? 'main' : 'right'
  return data?.placement === 'main' ? 'main' : 'right'
}

/** Which pane is in front in each zone. A new tab stays behind until it is shown. */
export class Panes {
  readonly front = new Atom<{ sidebar: string; main: string }>(HOME_TABS)
  readonly visibility = new Map<string, Atom<boolean>>()
  private readonly closers = new Map<string, () => void>()

  constructor(private readonly contributions: Contributions) {
    contributions.all.listen(() => this.refresh())
  }

  inZone(zone: Zone) {
    return this.contributions.inArea('panes').filter((pane) => zoneOf(pane) === zone)
  }

  /** The open workspace tabs. They belong to the window, so unloading a plugin does not close them. */
  get workspaces() {
    return this.inZone('main').filter(({ id }) => this.closers.has(id))
  }

  /** As a click on the tab. `id` is `<plugin>:<pane>`, a workspace tab's id, `sessions` or `workspace`. */
  show(id: string) {
    for (const zone of ['sidebar', 'main'] as const) {
      if (id === HOME_TABS[zone] || this.has(zone, id)) this.front.set({ ...this.front.get(), [zone]: id })
    }
    this.refresh()
  }

  /** As a click on a workspace tab's close button. */
  close(id: string) {
    this.closers.get(id)?.()
  }

  visible(id: string): Atom<boolean> {
    if (!this.visibility.has(id)) this.visibility.set(id, new Atom(this.isVisible(id)))
    return this.visibility.get(id)!
  }

  openWorkspace(key: string, { render, title = key, minWidth = '22rem', onClose }: WorkspaceOptions) {
    if (!key?.trim() || typeof render !== 'function') {
      throw new Error('openWorkspace: an id and a render function are required')
    }
    const id = `plugin-workspace:${key.trim()}`
    const data = { placement: 'main', dock: { pane: 'workspace', pos: 'center' }, minWidth }
    const close = () => {
      this.closers.delete(id)
      remove()
      onClose?.()
    }
    this.closers.set(id, close)
    const remove = this.contributions.register({ id, area: 'panes', title, render, data })
    this.show(id)
    return close
  }

  private has(zone: Zone, id: string) {
    return this.inZone(zone).some((pane) => pane.id === id)
  }

  /** A sidebar tab keeps its place while its plugin reloads. */
  shown(zone: 'sidebar' | 'main') {
    const id = this.front.get()[zone]
    return this.has(zone, id) ? id : HOME_TABS[zone]
  }

  private isVisible(id: string) {
    return id === this.shown('sidebar') || id === this.shown('main') || this.has('right', id)
  }

  private refresh() {
    for (const [id, atom] of this.visibility) atom.set(this.isVisible(id))
  }
}
