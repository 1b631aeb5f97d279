import { useSignal } from '@preact/signals'
import { useEffect } from 'preact/hooks'
import { messageOf } from '../core/errors'

export interface Loaded<T> {
  value?: T
  error?: string
  /** Never rejects. The last value stays on show meanwhile. */
  reload(): Promise<void>
}

/** Something that a view reads when it appears, and again when `key` changes. */
export function useLoaded<T>(read: () => Promise<T>, key?: unknown): Loaded<T> {
  const state = useSignal<{ key?: unknown; value?: T; error?: string }>({})
  const reload = async (): Promise<void> => {
    const kept = state.peek().key === key ? state.peek().value : undefined
    const asked = { key, value: kept }
    state.value = asked
    const next = await read().then(
      (value) => ({ value }),
      (error: unknown) => ({ error: messageOf(error) }),
    )
    if (state.peek() === asked) state.value = { ...asked, ...next }
  }
  useEffect(() => void reload(), [key])
  return { ...(state.value.key === key && state.value), reload }
}
