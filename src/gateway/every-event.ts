import { effect } from '@preact/signals'
import { type Dispose, Lifetime } from '../core/lifetime'
import type { Connections } from './connections'
import type { GatewayEvent } from './transport'

/** The events of every connection, those added later included. */
export function onEveryEvent(connections: Connections, listener: (event: GatewayEvent) => void): Dispose {
  return effect(() => {
    const listening = new Lifetime()
    for (const { transport } of connections.all.value) listening.add(transport.onEvent(listener))
    return listening.dispose
  })
}
