import type { ReadonlySignal } from '@preact/signals'
import { type ComponentChildren, h, render } from 'preact'
import * as React from 'react'
import { type Dispose, Emitter, Lifetime } from '../core/lifetime'
import { Boundary } from '../ui/boundary'
import { ownKeys } from '../ui/own-keys'
import { follow } from './atoms'
import { id as PLUGIN_ID } from './manifest.json'
import type { Host, PluginContext } from './sdk'
import { addStyles } from './styles'
import './surfaces.css'

export type View = () => ComponentChildren

export interface Pane {
  id: string
  title: string
  /** As a tab beside Sessions, or as a tile to the right of the conversation. */
  side: 'sidebar' | 'right'
  view: View
}

const PLACEMENTS = {
  // Closing a plugin's only pane would switch the plugin off, so this one can only be hidden.
  sidebar: {
    placement: 'left',
    width: '260px',
    collapsible: true,
    hideOnly: true,
    showCloseButton: false,
    dock: { pane: 'sessions', pos: 'center', enforce: true },
  },
  right: { placement: 'main', width: '280px', dock: { pane: 'workspace', pos: 'right', enforce: true } },
}

/** The places in Desktop's window where Muster draws. Disposing it leaves no tab, style or mounted view. */
export class Surfaces {
  /** A tab has been asked for. It comes with what brings it forward again, if it is still open. */
  readonly tabOpened = new Emitter<() => void>()
  private readonly lifetime = new Lifetime()
  private readonly tabs = new Map<string, { render(): unknown; close: Dispose }>()
  private readonly mounted = new Set<Dispose>()
  private readonly visibilities = new Map<string, ReadonlySignal<boolean>>()

  constructor(
    private readonly host: Host,
    private readonly context: PluginContext,
  ) {
    this.lifetime.add(addStyles())
  }

  addPane({ id, title, side, view }: Pane): Dispose {
    return this.context.register({ id, area: 'panes', title, data: PLACEMENTS[side], render: this.embed(view, 'pane') })
  }

  /** A view in one of Desktop's small areas, such as `statusBar.right` or `composer.top`. */
  addInline(id: string, area: string, view: View): Dispose {
    return this.context.register({ id, area, render: this.embed(view, 'inline') })
  }

  addCommand(id: string, label: string, run: () => void, keywords: string[] = []): Dispose {
    const data = { id: `${PLUGIN_ID}.${id}`, label: `Muster: ${label}`, keywords, run }
    return this.context.register({ id: `command-${id}`, area: 'palette', data })
  }

  /** `keys` is the default, such as `mod+shift+i`. The user can change it in Desktop's settings. */
  addKeybind(id: string, label: string, keys: string, run: () => void): Dispose {
    const data = { id: `${PLUGIN_ID}.${id}`, label, defaults: [keys], run }
    return this.context.register({ id: `key-${id}`, area: 'keybinds', data })
  }

  /** A Desktop that cannot tell is taken to be showing the pane. */
  paneVisible(id: string): ReadonlySignal<boolean> {
    return this.visibility(`${PLUGIN_ID}:${id}`)
  }

  tabVisible(id: string): ReadonlySignal<boolean> {
    return this.visibility(`plugin-workspace:${PLUGIN_ID}:${id}`)
  }

  /** Opens a main-area tab, or brings it to the front under its current title. An open tab keeps its first view. */
  openTab(id: string, title: string, view: View, onClose?: () => void): void {
    if (!this.host.openWorkspace) throw new Error('This Hermes Desktop is too old to open this. Run hermes update.')
    if (this.lifetime.ended) return
    // A new render function would remount the tab.
    const render = this.tabs.get(id)?.render ?? this.embed(view, 'tab')
    const closed = (): void => {
      this.tabs.delete(id)
      if (!this.lifetime.ended) onClose?.()
    }
    this.tabs.set(id, {
      render,
      close: this.host.openWorkspace(`${PLUGIN_ID}:${id}`, { title, render, onClose: closed }),
    })
    this.tabOpened.emit(() => this.tabs.has(id) && this.openTab(id, title, view, onClose))
  }

  closeTab(id: string): void {
    this.tabs.get(id)?.close()
  }

  dispose(): void {
    this.lifetime.dispose()
    for (const id of [...this.tabs.keys()]) this.closeTab(id)
    for (const unmount of this.mounted) unmount()
  }

  private visibility(paneId: string): ReadonlySignal<boolean> {
    const visible = this.visibilities.get(paneId) ?? follow(this.lifetime, this.host.paneVisibility?.(paneId), true)
    this.visibilities.set(paneId, visible)
    return visible
  }

  /** A Preact view inside one React element, which is all that Desktop sees of it. */
  private embed(view: View, place: 'pane' | 'tab' | 'inline'): () => unknown {
    const Frame = (): unknown => {
      const ref = React.useRef<HTMLDivElement>(null)
      React.useLayoutEffect(() => {
        const element = ref.current
        if (!element || this.lifetime.ended) return undefined
        const releaseKeys = ownKeys(element, place === 'tab')
        const unmount = (): void => {
          this.mounted.delete(unmount)
          releaseKeys()
          render(null, element)
        }
        this.mounted.add(unmount)
        render(h(Boundary, { children: h(view, {}) }), element)
        return unmount
      }, [])
      return React.createElement('div', { ref, className: place === 'inline' ? 'mu-root' : 'mu-root mu-surface' })
    }
    return () => React.createElement(Frame as React.FC)
  }
}
