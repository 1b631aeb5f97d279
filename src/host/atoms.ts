import { type ReadonlySignal, signal } from '@preact/signals'
import type { Lifetime } from '../core/lifetime'
import type { Atom } from './sdk'

/** Desktop's state as a signal. On a Desktop without that atom it stays at `absent`. */
export function follow<T>(lifetime: Lifetime, atom: Atom<T> | undefined, absent: T): ReadonlySignal<T> {
  const value = signal(atom ? atom.get() : absent)
  if (atom) {
    lifetime.add(
      atom.listen((next) => {
        value.value = next
      }),
    )
  }
  return value
}
