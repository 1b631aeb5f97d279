import type { GatewayEvent, Socket } from '../gateway'
import type { Params } from '../gateway/wire'
import { Atom } from './atom'

const REQUEST_TIMEOUT_MS = 30_000
const FIRST_RETRY_MS = 300
const LONGEST_RETRY_MS = 15_000

/** Desktop's end of one socket, and what `host.getGateway()` gives. It redials until it is closed. */
export class GatewayClient {
  readonly state = new Atom<'idle' | 'open' | 'closed'>('idle')
  private socket?: Socket
  private readonly listeners = new Set<(event: GatewayEvent) => void>()
  private retry?: ReturnType<typeof setTimeout>
  private failures = 0
  private wanted = true

  constructor(private readonly dial: () => Socket) {}

  get connectionState() {
    return this.state.get()
  }

  /** Throws if the backend cannot be reached, and then keeps trying. */
  connect() {
    if (this.socket?.open || !this.wanted) return
    clearTimeout(this.retry)
    try {
      this.socket = this.dial()
    } catch (error) {
      this.lost()
      throw error
    }
    this.failures = 0
    this.socket.onEvent((event) => {
      for (const listener of [...this.listeners]) listener(event)
    })
    this.socket.onClose(() => this.lost())
    this.state.set('open')
  }

  connectOrRetry() {
    try {
      this.connect()
    } catch {
      // The state says `closed`, and the next try is already set.
    }
  }

  request<T = any>(method: string, params: Params = {}, timeoutMs = REQUEST_TIMEOUT_MS): Promise<T> {
    return new Promise((resolve, reject) => {
      if (!this.socket?.open) throw new Error('Hermes gateway is not connected')
      const expire = () => reject(new Error(`request timed out after ${Math.round(timeoutMs / 1000)}s: ${method}`))
      const timer = timeoutMs > 0 ? setTimeout(expire, timeoutMs) : undefined
      void this.socket
        .request(method, params)
        .finally(() => clearTimeout(timer))
        .then(resolve, reject)
    })
  }

  onEvent(listener: (event: GatewayEvent) => void) {
    this.listeners.add(listener)
    return () => void this.listeners.delete(listener)
  }

  onState(listener: (state: string) => void) {
    return this.state.subscribe(listener)
  }

  close() {
    this.wanted = false
    clearTimeout(this.retry)
    this.socket?.close()
  }

  private lost() {
    const wait = Math.min(FIRST_RETRY_MS * 2 ** this.failures++, LONGEST_RETRY_MS)
    if (this.wanted) this.retry = setTimeout(() => this.connectOrRetry(), wait)
    this.state.set('closed')
  }
}
