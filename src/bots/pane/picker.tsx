import { useSignal } from '@preact/signals'
import type { ComponentChildren } from 'preact'
import { wordsOf } from '../../core/text'
import { Dialog } from '../../ui/dialog'
import { TextInput } from '../../ui/field'
import { Finder } from '../../ui/finder'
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

/** A dialog to find one thing by typing. */
export function Picker<T>({ title, label, find, row, pick, close, instead, footer }: PickerProps<T>) {
  const typed = useSignal('')
  const found = find(wordsOf(typed.value))
  const choose = (item: T): void => {
    close()
    pick(item)
  }
  return (
    <Dialog title={title} onClose={close} footer={footer}>
      <Finder>
        <TextInput
          aria-label={label}
          placeholder={label}
          value={typed.value}
          onValue={(text) => (typed.value = text)}
        />
        <div class="mu-steady">
          {instead || (
            <ul>
              {found.slice(0, SHOWN).map((item) => (
                <li>
                  <button type="button" class="mu-pick mu-list-row mu-row" onClick={() => choose(item)}>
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
      </Finder>
    </Dialog>
  )
}
