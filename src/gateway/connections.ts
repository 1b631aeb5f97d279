import { effect, type ReadonlySignal, signal } from '@preact/signals'
import type { Clock } from '../core/clock'
import type { Dispose } from '../core/lifetime'
import type { Windows } from '../core/windows'
import { Connection } from './connection'
import type { Transport } from './transport'

/** A Connection for each of Desktop's, the primary one first. */
export class Connections {
  readonly all = signal<readonly Connection[]>([])
  private readonly stop: Dispose

  constructor(transports: ReadonlySignal<readonly Transport[]>, clock: Clock, windows: Windows) {
    this.stop = effect(() =>
      this.replace(
        transports.value.map(
          (transport) =>
            this.all.peek().find((known) => known.transport === transport) ?? new Connection(transport, clock, windows),
        ),
      ),
    )
  }

  find(id: string): Connection | undefined {
    return this.all.value.find((connection) => connection.id === id)
  }

  get(id: string): Connection {
    const connection = this.find(id)
    if (!connection) throw new Error(`The connection ${id} is no longer in Settings.`)
    return connection
  }

  dispose(): void {
    this.stop()
    this.replace([])
  }

  private replace(next: Connection[]): void {
    for (const connection of this.all.peek()) if (!next.includes(connection)) connection.dispose()
    this.all.value = next
  }
}
