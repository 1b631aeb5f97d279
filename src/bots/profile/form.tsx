import { useSignal } from '@preact/signals'
import type { ComponentChildren } from 'preact'
import type { RunningAction } from '../../ui/action'
import { Button } from '../../ui/button'
import { Dialog } from '../../ui/dialog'
import { Field, TextArea, TextInput } from '../../ui/field'
import { Notice } from '../../ui/notice'
import type { Overlays } from '../../ui/overlays'
import type { Identity } from './persona'
import './form.css'

const MAX_NAME = 80
const MAX_DESCRIPTION = 2000

interface ProfileDialogProps {
  overlays: Overlays
  title: string
  verb: string
  action: RunningAction<[]>
  ready: boolean
  /** Whether closing would lose work, and so asks first. */
  unsaved: boolean
  close(): void
  children: ComponentChildren
}

/** It stays open while it saves, so that a failure has somewhere to show. That is above the buttons, always in view. */
export function ProfileDialog({ overlays, title, verb, action, ready, unsaved, close, children }: ProfileDialogProps) {
  const leave = async (): Promise<void> => {
    const question = { title: 'Discard your changes?', body: 'They have not been saved.', action: 'Discard' }
    if (!action.busy && (!unsaved || (await overlays.confirm({ ...question, danger: true })))) close()
  }
  const footer = (
    <>
      {action.error && (
        <div class="mu-form-error">
          <Notice tone="error">{action.error}</Notice>
        </div>
      )}
      <Button kind="quiet" disabled={action.busy} onClick={leave}>
        Cancel
      </Button>
      <Button kind="primary" type="submit" busy={action.busy} disabled={!ready}>
        {verb}
      </Button>
    </>
  )
  return (
    <Dialog title={title} onClose={leave} onSubmit={action.run} footer={footer}>
      {children}
    </Dialog>
  )
}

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
