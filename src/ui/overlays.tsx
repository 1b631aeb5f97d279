import { type ComponentChildren, render } from 'preact'
import { claimApprovalKeys } from './approval-keys'
import { Boundary } from './boundary'
import { Confirmation, type Question } from './confirmation'
import { Dialog } from './dialog'
import { anchorAt, Menu, type MenuItem } from './menu'

export type { MenuItem }

export interface Overlays {
  dialog(render: (close: () => void) => ComponentChildren): void
  menu(at: MouseEvent | HTMLElement, items: MenuItem[]): void
  /** False when cancelled, and when the overlays are disposed first. */
  confirm(question: Question): Promise<boolean>
  dispose(): void
}

type Content = (close: () => void) => ComponentChildren

/** Dialogs and menus on the document's body, so that they need no pane. Make it early: see `claimApprovalKeys`. */
export function createOverlays(): Overlays {
  const root = document.createElement('div')
  root.className = 'mu-root'
  const closers = new Set<() => void>()
  let closeMenu: (() => void) | undefined
  let disposed = false
  addEventListener('keydown', claimApprovalKeys, true)

  function show(content: Content, onClosed?: () => void): () => void {
    const container = document.createElement('div')
    const close = () => {
      if (!closers.delete(close)) return
      render(null, container)
      container.remove()
      if (!closers.size) root.remove()
      onClosed?.()
    }
    const Body = () => <>{content(close)}</>
    const failed = (notice: ComponentChildren) => (
      <Dialog title="Something went wrong" onClose={close}>
        {notice}
      </Dialog>
    )
    if (disposed) onClosed?.()
    else {
      closers.add(close)
      if (!root.isConnected) document.body.append(root)
      root.append(container)
      render(
        <Boundary frame={failed}>
          <Body />
        </Boundary>,
        container,
      )
    }
    return close
  }

  return {
    dialog: (content) => void show(content),
    menu(at, items) {
      if (!(at instanceof HTMLElement)) at.preventDefault()
      closeMenu?.()
      const anchor = anchorAt(at)
      if (items.length) closeMenu = show((close) => <Menu anchor={anchor} items={items} onClose={close} />)
    },
    confirm: (question) =>
      new Promise((resolve) => {
        const ask: Content = (close) => (
          <Confirmation
            {...question}
            answer={(yes) => {
              resolve(yes)
              close()
            }}
          />
        )
        show(ask, () => resolve(false))
      }),
    dispose() {
      disposed = true
      removeEventListener('keydown', claimApprovalKeys, true)
      for (const close of [...closers].reverse()) close()
    },
  }
}
