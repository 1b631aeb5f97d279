import { useSignal } from '@preact/signals'
import type { ComponentChildren } from 'preact'
import { useAction } from './action'
import { Button } from './button'
import { Confirmation } from './confirmation'
import { Dialog } from './dialog'
import { Notice } from './notice'

interface FormDialogProps {
  title: string
  /** The label of the main button. */
  action: string
  /** The dialog closes when this resolves, and shows why when it rejects. */
  submit(): Promise<unknown>
  close(): void
  disabled?: boolean
  wide?: boolean
  /** No key but one on the main button submits it. */
  danger?: boolean
  /** Closing would lose work, and so asks first. */
  unsaved?: boolean
  /** How a long task is getting on. It may then be left to finish alone, and so must report its own failure. */
  progress?: string
  children: ComponentChildren
}

/** It stays open while it saves, so that a failure has somewhere to show. That is above the buttons, always in view. */
export function FormDialog(props: FormDialogProps) {
  const { title, action, submit, close, disabled, wide, danger, unsaved, progress, children } = props
  const { run, busy, error } = useAction(() => submit().then(close))
  const asking = useSignal(false)
  const held = busy && !progress
  const leave = (): unknown => held || (unsaved ? (asking.value = true) : close())
  const discard = (yes: boolean): void => {
    asking.value = false
    // The question has to go first, or the focus could not return to where it was before the form.
    if (yes) queueMicrotask(close)
  }
  const footer = (
    <>
      {error && <Notice tone="error">{error}</Notice>}
      {progress !== undefined && <output class="mu-muted">{progress}</output>}
      <Button kind="quiet" autofocus={danger} disabled={held} onClick={leave}>
        {progress ? 'Hide' : 'Cancel'}
      </Button>
      <Button
        kind={danger ? 'danger' : 'primary'}
        {...(danger ? { onClick: () => run() } : { type: 'submit' })}
        busy={busy}
        disabled={disabled}
      >
        {action}
      </Button>
    </>
  )
  return (
    <>
      <Dialog title={title} wide={wide} onClose={leave} onSubmit={danger ? undefined : run} footer={footer}>
        {children}
      </Dialog>
      {asking.value && (
        <Confirmation
          title="Discard your changes?"
          body="They have not been saved."
          action="Discard"
          danger
          answer={discard}
        />
      )}
    </>
  )
}
