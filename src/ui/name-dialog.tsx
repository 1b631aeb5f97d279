import { useSignal } from '@preact/signals'
import { Field, TextInput } from './field'
import { FormDialog } from './form-dialog'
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
  return (
    <FormDialog title={title} action={action} submit={() => save(name.value)} close={close}>
      <Field label={label}>
        <TextInput
          onFocus={(event) => event.currentTarget.select()}
          value={name.value}
          onValue={(text) => (name.value = text)}
        />
      </Field>
    </FormDialog>
  )
}
