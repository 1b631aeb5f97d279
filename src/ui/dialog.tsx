import type { ComponentChildren } from 'preact'
import { IconButton } from './button'
import { Modal } from './modal'
import './dialog.css'

interface DialogProps {
  title: string
  onClose: () => void
  onSubmit?: () => void
  footer?: ComponentChildren
  wide?: boolean
  children?: ComponentChildren
}

/** A click outside does not close it, because that would lose what was typed. */
export function Dialog({ title, onClose, onSubmit, footer, wide, children }: DialogProps) {
  const submit = (event: Event) => {
    event.preventDefault()
    // Enter obeys the visible submit button, so a form that is busy or incomplete is not sent.
    const held = '.mu-button[type=submit]:is(:disabled,[aria-busy=true])'
    if (!(event.currentTarget as HTMLFormElement).querySelector(held)) onSubmit?.()
  }
  return (
    <Modal class={wide ? 'mu-dialog mu-dialog-wide' : 'mu-dialog'} label={title} onCancel={onClose}>
      <form class="mu-dialog-form" onSubmit={submit}>
        <h2 class="mu-dialog-title">{title}</h2>
        <div class="mu-dialog-body mu-stack">{children}</div>
        {footer && <div class="mu-dialog-footer mu-row">{footer}</div>}
        {/* Last in the form, so that the first field gets the focus. */}
        <IconButton class="mu-dialog-close" icon="close" label="Close" onClick={() => onClose()} />
        {/* Without a submit button, Enter does nothing in a form of several fields. */}
        <button type="submit" hidden />
      </form>
    </Modal>
  )
}
