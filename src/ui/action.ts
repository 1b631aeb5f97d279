import { useSignal } from '@preact/signals'
import { messageOf } from '../core/errors'

export interface RunningAction<Args extends unknown[]> {
  /** Ignored while the last run is still going, so that a double click acts once. */
  run(...args: Args): void
  busy: boolean
  /** Why the last run failed. */
  error?: string
}

/** Something slow that a view starts, and whose failure it shows in place. */
export function useAction<Args extends unknown[] = []>(task: (...args: Args) => Promise<unknown>): RunningAction<Args> {
  const state = useSignal<{ busy: boolean; error?: string }>({ busy: false })
  const perform = async (args: Args): Promise<void> => {
    state.value = { busy: true }
    try {
      await task(...args)
      state.value = { busy: false }
    } catch (error) {
      state.value = { busy: false, error: messageOf(error) }
    }
  }
  return { ...state.value, run: (...args) => void (state.peek().busy || perform(args)) }
}

/** For a view with several slow tasks, of which one runs at a time, and one place for their failures. */
export const useTasks = (): RunningAction<[task: () => Promise<unknown>]> => useAction((task) => task())
