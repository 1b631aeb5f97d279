import { effect } from '@preact/signals'
import { type Dispose, together } from '../core/lifetime'
import type { Connections } from './connections'
import type { GatewayEvent } from './transport'

/** The events of every connection, those added later included. */
export function onEveryEvent(
  connections: Connections,
  listener: (event: GatewayEvent, connectionId: string) => void,
): Dispose {
  return effect(() =>
    together(connections.all.value.map(({ id, transport }) => transport.onEvent((event) => listener(event, id)))),
  )
}
