import {
  type ComponentChildren,
  createContext,
  type InputHTMLAttributes,
  type Ref,
  type TextareaHTMLAttributes,
} from 'preact'
import { useContext } from 'preact/hooks'
import { holdComposingEnter } from './keys'
import { useUniqueId } from './unique-id'
import './base.css'
import './field.css'

/** What ties a control to the label, hint and error of the Field around it. */
const Labelling = createContext<{ id?: string; 'aria-describedby'?: string; 'aria-invalid'?: boolean }>({})

interface FieldProps {
  label: string
  hint?: ComponentChildren
  error?: string
  children: ComponentChildren
}

export function Field({ label, hint, error, children }: FieldProps) {
  const id = useUniqueId()
  const note = error || hint ? `${id}-note` : undefined
  return (
    <div class="mu-field">
      <label for={id}>{label}</label>
      <Labelling.Provider value={{ id, 'aria-describedby': note, 'aria-invalid': Boolean(error) }}>
        {children}
      </Labelling.Provider>
      {note && (
        <div id={note} class={error ? 'mu-field-error mu-selectable' : 'mu-muted'} role={error ? 'alert' : undefined}>
          {error || hint}
        </div>
      )}
    </div>
  )
}

type TextProps<Attributes, Control> = Omit<Attributes, 'value' | 'class' | 'className' | 'onInput' | 'ref'> & {
  value: string
  onValue: (text: string) => void
  class?: string
  ref?: Ref<Control>
}

export function TextInput({ onValue, class: extra = '', ...rest }: TextProps<InputHTMLAttributes, HTMLInputElement>) {
  return (
    <input
      dir="auto"
      autocomplete="off"
      {...useContext(Labelling)}
      {...(rest as InputHTMLAttributes)}
      class={`mu-input ${extra}`}
      onKeyDownCapture={holdComposingEnter}
      onInput={(event) => onValue(event.currentTarget.value)}
    />
  )
}

/** Starts `rows` high and grows with its content. */
export function TextArea({
  onValue,
  rows = 2,
  class: extra = '',
  ...rest
}: TextProps<Omit<TextareaHTMLAttributes, 'rows' | 'style'>, HTMLTextAreaElement> & { rows?: number }) {
  return (
    <textarea
      dir="auto"
      {...useContext(Labelling)}
      {...rest}
      class={`mu-input mu-textarea ${extra}`}
      style={{ '--mu-rows': rows }}
      onInput={(event) => onValue(event.currentTarget.value)}
    />
  )
}

interface SelectProps<Value extends string> {
  value: Value
  options: readonly { value: Value; label: string }[]
  onChange: (value: Value) => void
  disabled?: boolean
  'aria-label'?: string
}

export function Select<Value extends string>({ options, onChange, ...rest }: SelectProps<Value>) {
  return (
    <select
      {...useContext(Labelling)}
      {...rest}
      class="mu-input"
      onChange={(event) => onChange(event.currentTarget.value as Value)}
    >
      {options.map(({ value, label }) => (
        <option key={value} value={value}>
          {label}
        </option>
      ))}
    </select>
  )
}

interface CheckboxProps {
  checked: boolean
  onChange: (checked: boolean) => void
  disabled?: boolean
  children: ComponentChildren
}

export function Checkbox({ onChange, children, ...rest }: CheckboxProps) {
  return (
    <label class="mu-checkbox mu-row">
      <input type="checkbox" {...rest} onChange={(event) => onChange(event.currentTarget.checked)} />
      {children}
    </label>
  )
}
