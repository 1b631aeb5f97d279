import { useSignal } from '@preact/signals'
import { useAction } from './action'
import { Button } from './button'
import { Dialog } from './dialog'
import { Field, TextInput } from './field'
import type { Overlays } from './overlays'

interface NameQuestion {
  title: string
  label: string
  initial?: string
  action: string
  /** If it rejects, the dialog stays open with the reason and the text. */
  save(name: string): Promise<unknown>
}

export function askForName(overlays: Overlays, question: NameQuestion): void {
  overlays.dialog((close) => <NameDialog {...question} close={close} />)
}

function NameDialog({ title, label, initial = '', action, save, close }: NameQuestion & { close(): void }) {
  const name = useSignal(initial)
  const saving = useAction(() => save(name.value).then(close))
  // A failure would have nowhere to show.
  const leave = (): unknown => saving.busy || close()
  const footer = (
    <Button kind="primary" type="submit" busy={saving.busy}>
      {action}
    </Button>
  )
  return (
    <Dialog title={title} onClose={leave} onSubmit={saving.run} footer={footer}>
      <Field label={label} error={saving.error}>
        <TextInput
          onFocus={(event) => event.currentTarget.select()}
          value={name.value}
          onValue={(text) => (name.value = text)}
        />
      </Field>
    </Dialog>
  )
}
