import { readFileSync } from 'node:fs'
import { createServer } from 'node:http'
import { WebSocketServer } from 'ws'
import { listen } from '../live/loopback'
import type { Json } from '../live/socket'

const EVENTS = [
  'onBootProgress',
  'onBackendExit',
  'onPreviewFileChanged',
  'onNotificationAction',
  'onNotificationActivate',
  'onFocusSession',
  'onPowerResume',
  'connections.onChanged',
] as const

/** Members of `window.hermesDesktop`, by dotted name. */
export type Handlers = Record<string, (...args: Json[]) => unknown>
/** Calls the listeners that every window gave to this member of the bridge. */
export type Emit = (event: (typeof EVENTS)[number], value?: unknown) => void

/** Electron's IPC as a loopback WebSocket: a call takes one hop, as there, and none through the debugging protocol. */
export async function startIpc(createHandlers: (emit: Emit) => Handlers) {
  const server = createServer()
  const windows = new WebSocketServer({ server })
  const emit: Emit = (event, value) => {
    for (const socket of windows.clients) socket.send(JSON.stringify({ event, value }))
  }
  const handlers = createHandlers(emit)

  windows.on('connection', (socket) =>
    socket.on('message', async (data) => {
      const { id, name, args } = JSON.parse(String(data))
      try {
        socket.send(JSON.stringify({ id, value: await handlers[name](...args) }))
      } catch (error) {
        socket.send(JSON.stringify({ id, error: `Error invoking remote method '${name}': ${error}` }))
      }
    }),
  )

  const settings = { url: `ws://127.0.0.1:${await listen(server)}/ipc`, calls: Object.keys(handlers), events: EVENTS }
  return {
    emit,
    preload: `window.rigSettings = ${JSON.stringify(settings)};\n${readFileSync(new URL('preload.js', import.meta.url))}`,
    close() {
      for (const socket of windows.clients) socket.terminate()
      server.close()
    },
  }
}
