import { nanoid } from 'nanoid'
import { useState } from 'preact/hooks'

/** Each pane and dialog is a Preact root of its own, and `useId` repeats across roots. */
export function useUniqueId(): string {
  return useState(() => `mu-${nanoid()}`)[0]
}
