import type { ComponentChildren } from 'preact'
import { useAction } from '../ui/action'
import { Button } from '../ui/button'
import { Dialog } from '../ui/dialog'
import { Notice } from '../ui/notice'

interface FormDialogProps {
  title: string
  /** The label of the main button. */
  action: string
  /** The dialog closes when this resolves, and shows why when it rejects. */
  submit(): Promise<unknown>
  close(): void
  disabled?: boolean
  wide?: boolean
  /** Beside the main button. */
  beside?: ComponentChildren
  children: ComponentChildren
}

export function FormDialog({ title, action, submit, close, disabled, wide, beside, children }: FormDialogProps) {
  const { run, busy, error } = useAction(() => submit().then(close))
  const footer = (
    <>
      {error && (
        <div class="mu-team-error">
          <Notice tone="error">{error}</Notice>
        </div>
      )}
      {beside}
      <Button kind="primary" type="submit" busy={busy} disabled={disabled}>
        {action}
      </Button>
    </>
  )
  return (
    <Dialog title={title} wide={wide} onClose={close} onSubmit={run} footer={footer}>
      {children}
    </Dialog>
  )
}
