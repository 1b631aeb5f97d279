import { computed, type ReadonlySignal, signal } from '@preact/signals'
import type { Clock } from '../../core/clock'

/** A click comes within this long of the pointer's last move. */
const AIM_MS = 1200

/** Keeps rows from moving under a pointer that is about to click. One that rests on the pane holds nothing up. */
export class Aim {
  private readonly aiming = signal(false)
  private cancel = (): void => {}

  constructor(private readonly clock: Clock) {}

  readonly moved = (): void => {
    this.cancel()
    this.aiming.value = true
    this.cancel = this.clock.after(AIM_MS, () => (this.aiming.value = false))
  }

  /** Follows `source`, except while the user aims. */
  steady<T extends object>(source: ReadonlySignal<T>): ReadonlySignal<T> {
    let last: T | undefined
    return computed(() => {
      if (!this.aiming.value || !last) last = source.value
      return last
    })
  }
}
