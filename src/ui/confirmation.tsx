import type { ComponentChildren } from 'preact'
import { Button } from './button'
import { Dialog } from './dialog'

export interface Question {
  title: string
  body: ComponentChildren
  /** The label of the button that says yes. */
  action: string
  danger?: boolean
}

export function Confirmation({ title, body, action, danger, answer }: Question & { answer: (yes: boolean) => void }) {
  const footer = (
    <>
      <Button kind="quiet" autofocus={danger} onClick={() => answer(false)}>
        Cancel
      </Button>
      <Button kind={danger ? 'danger' : 'primary'} autofocus={!danger} onClick={() => answer(true)}>
        {action}
      </Button>
    </>
  )
  return (
    <Dialog title={title} onClose={() => answer(false)} footer={footer}>
      <div class="mu-selectable">{body}</div>
    </Dialog>
  )
}
