export type Dispose = () => void

export const together =
  (disposers: readonly Dispose[]): Dispose =>
  () => {
    for (const dispose of disposers) dispose()
  }

/** Collects what must be undone together. */
export class Lifetime {
  private disposers: Dispose[] = []
  ended = false

  /** Once the lifetime has ended, whatever is added is undone at once. */
  add(...disposers: Dispose[]): void {
    this.disposers.push(...disposers)
    if (this.ended) this.dispose()
  }

  own<T extends { dispose(): void }>(thing: T): T {
    this.add(() => thing.dispose())
    return thing
  }

  /** For something short-lived. It ends with this one at the latest, and leaves no trace here when it ends sooner. */
  child(): Lifetime {
    const child = new Lifetime()
    this.add(child.dispose)
    child.add(() => (this.disposers = this.disposers.filter((dispose) => dispose !== child.dispose)))
    return child
  }

  readonly dispose = (): void => {
    this.ended = true
    for (const dispose of this.disposers.splice(0).reverse()) dispose()
  }
}

export class Emitter<T> {
  private readonly listeners = new Set<(value: T) => void>()

  readonly on = (listener: (value: T) => void): Dispose => {
    this.listeners.add(listener)
    return () => this.listeners.delete(listener)
  }

  readonly emit = (value: T): void => {
    for (const listener of [...this.listeners]) listener(value)
  }
}
