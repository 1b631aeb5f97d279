import type { TaggedEvent } from './connection'

type Listener = (event: TaggedEvent) => void

/** `host.onEvent`. */
export class Events {
  private subscriptions: { type: string; listener: Listener }[] = []

  constructor(private readonly onError: (error: unknown) => void) {}

  get count() {
    return this.subscriptions.length
  }

  on(type: string, listener: Listener) {
    const subscription = { type, listener }
    this.subscriptions = [...this.subscriptions, subscription]
    return () => {
      this.subscriptions = this.subscriptions.filter((it) => it !== subscription)
    }
  }

  emit(event: TaggedEvent) {
    for (const { type, listener } of this.subscriptions) {
      try {
        if (type === event.type || type === '*') listener(event)
      } catch (error) {
        this.onError(error)
      }
    }
  }
}
