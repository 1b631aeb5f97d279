import type { Page, WebSocket } from 'playwright-core'
import type { RestRequest } from '../live/backend'
import { now } from '../live/model'
import type { Json } from '../live/socket'

/** `sent` and `received` are uncompressed bytes; `received` is 0 until the answer comes. */
interface Exchange {
  at: number
  method: string
  sent: number
  received: number
}

export const isGateway = (socket: WebSocket) => new URL(socket.url()).pathname === '/api/ws'

/** What the windows and the gateways say to each other, whoever opened the socket. */
export class Traffic {
  rpc: (Exchange & { params: Json; error?: Json; answeredAt?: number })[] = []
  rest: (Exchange & { path: string })[] = []
  events: { at: number; type: string; sessionId?: string; received: number }[] = []

  reset() {
    this.rpc = []
    this.rest = []
    this.events = []
  }

  /** Bytes both ways since the last reset. */
  bytes() {
    const total = (rows: { sent?: number; received: number }[]) =>
      rows.reduce((sum, { sent = 0, received }) => sum + sent + received, 0)
    return { rpc: total(this.rpc), rest: total(this.rest), events: total(this.events) }
  }

  /** Reads the frames that Chromium reports to Playwright anyway, so no code of the meter runs in the page. */
  watch(page: Page) {
    page.on('websocket', (socket) => {
      if (!isGateway(socket)) return
      const unanswered = new Map<unknown, Traffic['rpc'][number]>()
      socket.on('framesent', ({ payload }) => {
        const { id, method, params } = JSON.parse(String(payload))
        const call = { at: now(), method, params, sent: Buffer.byteLength(payload), received: 0 }
        this.rpc.push(call)
        unanswered.set(id, call)
      })
      socket.on('framereceived', ({ payload }) => {
        const { id, method, params, error } = JSON.parse(String(payload))
        const received = Buffer.byteLength(payload)
        if (method === 'event')
          this.events.push({ at: now(), type: params.type, sessionId: params.session_id, received })
        else Object.assign(unanswered.get(id) ?? {}, { received, error, answeredAt: now() })
        unanswered.delete(id)
      })
    })
  }

  async meterRest({ method = 'GET', path, body }: RestRequest, send: () => Promise<string>) {
    const call = { at: now(), method, path, sent: Buffer.byteLength(path + (JSON.stringify(body) ?? '')), received: 0 }
    this.rest.push(call)
    const text = await send()
    call.received = Buffer.byteLength(text)
    return text
  }
}
