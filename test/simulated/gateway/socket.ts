import type { Backend } from './backend'
import { sleep } from './clock'
import { ClientError, type GatewayEvent, isRecord, type Params, RpcError, throughJson } from './wire'

export interface RpcRecord {
  method: string
  params: Params
  /** The profile that the answering backend was started on. */
  backend: string
  at: number
  result?: any
  error?: { code?: number; message: string; data?: unknown }
}

function describeFailure(method: string, error: unknown): RpcRecord['error'] {
  if (error instanceof ClientError) return { message: error.message }
  if (error instanceof RpcError) return throughJson({ code: error.code, message: error.message, data: error.data })
  console.error(`Simulated ${method} crashed`, error)
  return { code: -32603, message: 'internal error' }
}

/** One direction of a socket. Each frame has a task of its own, so promise chains finish between frames. */
class Lane {
  private frames: (() => void)[] = []

  send(frame: () => void, latencyMs: number) {
    this.frames.push(frame)
    setTimeout(() => this.frames.shift()?.(), latencyMs)
  }
}

export class Socket {
  open = true
  private readonly up = new Lane()
  private readonly down = new Lane()
  private readonly pending = new Set<(error: Error) => void>()
  private readonly eventListeners = new Set<(event: GatewayEvent) => void>()
  private readonly closeListeners = new Set<() => void>()

  constructor(
    readonly backend: Backend,
    /** The profile that it was opened for. */
    readonly profile: string,
  ) {}

  request<T = any>(method: string, params: Params = {}): Promise<T> {
    return new Promise((resolve, reject) => {
      if (!this.open) throw new Error('Hermes gateway is not connected')
      const record: RpcRecord = { method, params: throughJson(params), backend: this.backend.name, at: Date.now() }
      this.pending.add(reject)
      const deliver = () => {
        this.pending.delete(reject)
        if (!record.error) return resolve(throughJson(record.result))
        const { code, message, data } = record.error
        reject(code === undefined ? new Error(message) : new RpcError(code, message, data))
      }
      // A frame that has left still arrives if the socket closes behind it.
      this.up.send(() => void this.serve(record, deliver), this.backend.hermes.timing.latencyMs)
    })
  }

  onEvent(listener: (event: GatewayEvent) => void) {
    this.eventListeners.add(listener)
    return () => void this.eventListeners.delete(listener)
  }

  onClose(listener: () => void) {
    this.closeListeners.add(listener)
    return () => void this.closeListeners.delete(listener)
  }

  close() {
    if (!this.open) return
    this.open = false
    this.backend.detach(this)
    for (const reject of this.pending) reject(new Error('Hermes gateway connection closed'))
    this.pending.clear()
    for (const listener of this.closeListeners) listener()
  }

  /** The backend's side: sends an event, in the form that this kind of gateway gives it. */
  push(event: GatewayEvent) {
    const shaped = this.open && this.backend.hermes.kind.shapeEvent(event, this)
    if (!shaped) return
    const frame = throughJson(shaped)
    this.sendDown(() => {
      for (const listener of [...this.eventListeners]) listener(frame)
    })
  }

  private sendDown(frame: () => void) {
    if (this.open) this.down.send(() => this.open && frame(), this.backend.hermes.timing.latencyMs)
  }

  private async serve(record: RpcRecord, deliver: () => void) {
    const { backend } = this
    const { hermes } = backend
    if (!backend.running) return
    hermes.rpcs.push(record)
    const fault = hermes.faults.take(record.method, record.params)
    if (fault.delayMs) await sleep(fault.delayMs)
    if (!backend.running) return
    try {
      if (fault.error) throw fault.error
      if (!isRecord(record.params)) throw new RpcError(-32602, 'invalid params: expected an object')
      const method = hermes.methods[record.method]
      if (!method) throw new RpcError(-32601, `unknown method: ${record.method}`, hermes.kind.unknownMethodData)
      const result = method(throughJson(record.params), { hermes, backend, socket: this })
      // Not awaited unless it must be: an answer leaves before the events that its call set off.
      record.result = throughJson(result instanceof Promise ? await result : result)
    } catch (error) {
      record.error = describeFailure(record.method, error)
    }
    if (fault.answerDelayMs) await sleep(fault.answerDelayMs)
    if (!fault.dropAnswer) this.sendDown(deliver)
  }
}
