import type { ComponentChildren } from 'preact'
import { useLayoutEffect, useRef } from 'preact/hooks'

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
    // In a small window the part that scrolls comes first, and would take the focus from the first field.
    if (dialog?.contains(document.activeElement))
      document.activeElement?.querySelector<HTMLElement>('input,textarea')?.focus()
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
