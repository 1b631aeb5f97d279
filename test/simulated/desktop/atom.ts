/** The part of nanostores that the SDK hands to plugins. */
export class Atom<T> {
  private readonly listeners = new Set<(value: T) => void>()

  constructor(private value: T) {}

  get listenerCount() {
    return this.listeners.size
  }

  get = () => this.value

  set = (value: T) => {
    if (value === this.value) return
    this.value = value
    for (const listener of [...this.listeners]) listener(value)
  }

  listen = (listener: (value: T) => void) => {
    this.listeners.add(listener)
    return () => void this.listeners.delete(listener)
  }

  subscribe = (listener: (value: T) => void) => {
    const stop = this.listen(listener)
    listener(this.value)
    return stop
  }
}
