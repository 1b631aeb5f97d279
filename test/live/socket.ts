import { once } from 'node:events'
import { WebSocket } from 'ws'

/** Whatever came over the wire. */
export type Json = any

export interface GatewayEvent {
  type: string
  session_id?: string
  payload?: Json
}

export type Socket = Awaited<ReturnType<typeof connect>>

/** A JSON-RPC client for a gateway's WebSocket. */
export async function connect(wsUrl: string) {
  const socket = new WebSocket(wsUrl)
  const pending = new Map<number, { resolve(result: Json): void; reject(error: Error): void }>()
  const listeners = new Set<(event: GatewayEvent) => void>()
  let lastId = 0
  let cause: Error | undefined

  socket.on('message', (data) => {
    const { id, method, params, result, error } = JSON.parse(String(data))
    if (method === 'event') for (const listener of [...listeners]) listener(params)
    else if (error) pending.get(id)?.reject(Object.assign(new Error(error.message), error))
    else pending.get(id)?.resolve(result)
    pending.delete(id)
  })
  socket.on('error', (error) => {
    cause = error
  })
  socket.on('close', () => {
    for (const { reject } of pending.values()) reject(new Error('The gateway connection closed.', { cause }))
  })
  await once(socket, 'open')

  function onEvent(listener: (event: GatewayEvent) => void) {
    listeners.add(listener)
    return () => void listeners.delete(listener)
  }

  return {
    request: (method: string, params: object = {}) =>
      new Promise<Json>((resolve, reject) => {
        pending.set(++lastId, { resolve, reject })
        socket.send(JSON.stringify({ jsonrpc: '2.0', id: lastId, method, params }), (error) => error && reject(error))
      }),
    onEvent,
    /** The next event of this type. Call it before the request that causes the event. */
    next: (type: string, sessionId?: string) =>
      new Promise<GatewayEvent>((resolve) => {
        const stop = onEvent((event) => {
          if (event.type !== type || (sessionId && event.session_id !== sessionId)) return
          stop()
          resolve(event)
        })
      }),
    close: () => socket.close(),
  }
}
