import { useSignal } from '@preact/signals'
import { useLayoutEffect, useRef } from 'preact/hooks'
import { IconButton } from '../../ui/button'
import { TextInput } from '../../ui/field'
import { isComposing } from '../../ui/keys'
import { findInLog } from '../find'
import type { OpenRoom } from './open-room'

export function openFind({ room, query }: OpenRoom): void {
  query.value ??= ''
  // A closing palette takes the focus back to where it was.
  const field = () => document.querySelector<HTMLInputElement>(`[data-room="${room.id}"] .mu-room-find input`)
  room.services.clock.after(50, () => field()?.focus())
}

export function FindBar({ view }: { view: OpenRoom }) {
  const field = useRef<HTMLInputElement>(null)
  const found = useSignal<{ places: number[]; at: number } | undefined>(undefined)
  const query = view.query.value ?? ''
  const { places = [], at = 0 } = found.value ?? {}

  /** Looks afresh each time, so that what has been said since is found too. A step of 1 goes back in time. */
  const look = async (step: number): Promise<void> => {
    const wanted = view.query.peek()
    const entries = await view.window.whole()
    if (wanted !== view.query.peek()) return
    const places = findInLog(entries, wanted ?? '')
    const at = step && (places.indexOf(view.target.peek()?.seq ?? 0) + step + places.length) % places.length
    found.value = { places, at }
    if (places.length > 0) await view.goTo(places[at])
    else view.target.value = undefined
  }
  const go = (step: number): void => view.attempt(look(step))
  const close = (): void => {
    view.query.value = view.target.value = undefined
    view.focusWanted.emit()
  }
  useLayoutEffect(() => field.current?.focus(), [])
  useLayoutEffect(() => go(0), [query])
  return (
    <search class="mu-room-find mu-row">
      <TextInput
        ref={field}
        aria-label="Find in room"
        placeholder="Find in room"
        value={query}
        onValue={(text) => (view.query.value = text)}
        onKeyDown={(event) => {
          if (isComposing(event)) return
          if (event.key === 'Enter') go(event.shiftKey ? -1 : 1)
          if (event.key === 'Escape') close()
        }}
      />
      <output class="mu-muted">
        {query.trim() &&
          (!found.value ? 'Looking…' : places.length > 0 ? `${at + 1} of ${places.length}` : 'No matches')}
      </output>
      <IconButton icon="arrow-up" label="Older match" disabled={!places[0]} onClick={() => go(1)} />
      <IconButton icon="arrow-down" label="Newer match" disabled={!places[0]} onClick={() => go(-1)} />
      <IconButton icon="close" label="Close find" onClick={close} />
    </search>
  )
}
