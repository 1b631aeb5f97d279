import { useSignal } from '@preact/signals'
import type { ComponentChildren } from 'preact'
import { useRef } from 'preact/hooks'
import { fold } from '../../core/text'
import { Dialog } from '../../ui/dialog'
import { TextInput } from '../../ui/field'
import { isComposing } from '../../ui/keys'
import '../../ui/list-row.css'
import './picker.css'

interface PickerProps<T> {
  title: string
  /** The name of the search box. */
  label: string
  find(words: string[]): readonly T[]
  row(item: T): ComponentChildren
  pick(item: T): void
  close(): void
  /** Shown in place of the list. */
  instead?: ComponentChildren
  footer?: ComponentChildren
}

const SHOWN = 200

/** A dialog to find one thing by typing. Enter takes the first match; the arrow keys reach the others. */
export function Picker<T>({ title, label, find, row, pick, close, instead, footer }: PickerProps<T>) {
  const typed = useSignal('')
  const root = useRef<HTMLDivElement>(null)
  const found = find(fold(typed.value).split(' '))
  const choose = (item: T | undefined): void => {
    if (item === undefined) return
    close()
    pick(item)
  }
  const onKeyDown = (event: KeyboardEvent): void => {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key]
    if (!step || isComposing(event)) return
    event.preventDefault()
    const stops = [...(root.current?.querySelectorAll<HTMLElement>('input, .mu-pick') ?? [])]
    stops[stops.indexOf(event.target as HTMLElement) + step]?.focus()
  }
  return (
    <Dialog title={title} onClose={close} onSubmit={() => choose(found[0])} footer={footer}>
      <div ref={root} class="mu-stack">
        <TextInput
          aria-label={label}
          placeholder={label}
          value={typed.value}
          onValue={(text) => (typed.value = text)}
          onKeyDown={onKeyDown}
        />
        <div class="mu-steady">
          {instead || (
            <ul>
              {found.slice(0, SHOWN).map((item) => (
                <li>
                  <button
                    type="button"
                    class="mu-pick mu-list-row mu-row"
                    onClick={() => choose(item)}
                    onKeyDown={onKeyDown}
                  >
                    {row(item)}
                  </button>
                </li>
              ))}
            </ul>
          )}
          <p class="mu-muted" role="status">
            {found.length > SHOWN ? 'Type to find the others.' : !instead && found.length === 0 && 'Nothing matches.'}
          </p>
        </div>
      </div>
    </Dialog>
  )
}
