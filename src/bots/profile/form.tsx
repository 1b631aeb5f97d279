import { useSignal } from '@preact/signals'
import type { ComponentChildren } from 'preact'
import { Field, TextArea, TextInput } from '../../ui/field'
import type { Identity } from './persona'
import './form.css'

const MAX_NAME = 80
const MAX_DESCRIPTION = 2000

export function IdentityFields({ value, onChange }: { value: Identity; onChange(change: Partial<Identity>): void }) {
  return (
    <>
      <div class="mu-pair">
        <Field label="Name">
          <TextInput value={value.name} maxLength={MAX_NAME} onValue={(name) => onChange({ name })} />
        </Field>
        <Field label="Title">
          <TextInput
            value={value.title}
            maxLength={MAX_NAME}
            placeholder="Optional, such as Researcher"
            onValue={(title) => onChange({ title })}
          />
        </Field>
      </div>
      <Field label="Description">
        <TextInput
          value={value.description}
          maxLength={MAX_DESCRIPTION}
          onValue={(description) => onChange({ description })}
        />
      </Field>
    </>
  )
}

export function SoulField(props: { value: string; hint: string; placeholder?: string; onValue(text: string): void }) {
  const { hint, ...rest } = props
  return (
    <Field label="SOUL.md" hint={hint}>
      <TextArea class="mu-soul" rows={5} {...rest} />
    </Field>
  )
}

/** Its content is made when it is first opened, and so asks Hermes for nothing until then. */
export function Fold({ label, open, children }: { label: string; open?: boolean; children: ComponentChildren }) {
  const opened = useSignal(false)
  return (
    <details class="mu-fold" open={open} onToggle={() => (opened.value = true)}>
      <summary>{label}</summary>
      {(open || opened.value) && <div class="mu-stack">{children}</div>}
    </details>
  )
}
