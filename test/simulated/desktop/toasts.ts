import { Atom } from './atom'

export interface Toast {
  id?: string
  kind?: 'info' | 'success' | 'warning' | 'error'
  title?: string
  message: string
  detail?: string
  action?: { label: string; onClick: () => void }
  durationMs?: number
  onDismiss?: () => void
}

/** Holds no timers: the shell, when there is one, lets toasts expire. */
export class Toasts {
  /** Every toast raised, oldest first. */
  readonly log: Toast[] = []
  readonly showing = new Atom<Toast[]>([])

  raise(input: Toast): string {
    const toast = { ...input, kind: input.kind ?? 'info', id: input.id ?? `toast-${this.log.length}` }
    this.log.push(toast)
    this.showing.set([toast, ...this.showing.get().filter(({ id }) => id !== toast.id)].slice(0, 4))
    return toast.id
  }

  raiseError(error: unknown, title: string): string {
    return this.raise({ kind: 'error', title, message: error instanceof Error ? error.message : String(error) })
  }

  dismiss(toast: Toast) {
    this.showing.set(this.showing.get().filter((it) => it !== toast))
    toast.onDismiss?.()
  }
}
