import type { ComponentChildren } from 'preact'
import { useLayoutEffect, useRef } from 'preact/hooks'
import { isComposing } from './keys'

interface ModalProps {
  class: string
  label: string
  onCancel: () => void
  children: ComponentChildren
}

/** A native modal: above everything, the rest of the window inert, and the focus given back when it goes. */
export function Modal({ class: name, label, onCancel, children }: ModalProps) {
  const ref = useRef<HTMLDialogElement>(null)
  useLayoutEffect(() => {
    const opener = document.activeElement
    const dialog = ref.current
    dialog?.showModal()
    return () => {
      dialog?.close()
      if (opener instanceof HTMLElement) opener.focus({ preventScroll: true })
    }
  }, [])
  return (
    <dialog
      // biome-ignore lint/a11y/noRedundantRoles: Desktop's typing and Escape shortcuts stand down only for the attribute
      role="dialog"
      ref={ref}
      class={`mu-modal ${name}`}
      aria-label={label}
      data-context-menu-skip=""
      onCancel={(event) => {
        // A dismissed file picker sends a bubbling event of the same name.
        if (event.target !== event.currentTarget) return
        event.preventDefault()
        onCancel()
      }}
    >
      {children}
    </dialog>
  )
}

/**
 * Desktop answers a chat's pending approval on Escape (deny) and Ctrl+Enter (run), wherever the focus is. It listens on
 * the window while capturing, so only a listener that was added there earlier can keep those keys for an open modal.
 */
export function claimModalKeys(event: KeyboardEvent): void {
  const submits = event.key === 'Enter' && (event.ctrlKey || event.metaKey)
  if (event.key !== 'Escape' && !submits) return
  const focused = event.target instanceof Element ? event.target.closest('.mu-modal') : null
  const modal = focused ?? [...document.querySelectorAll('.mu-modal')].at(-1)
  if (!modal) return
  event.stopImmediatePropagation()
  if (isComposing(event)) return
  event.preventDefault()
  if (submits) modal.querySelector('form')?.requestSubmit()
  else modal.dispatchEvent(new Event('cancel', { cancelable: true }))
}
