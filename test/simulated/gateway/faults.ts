import { type Params, RpcError } from './wire'

export interface FaultScope {
  /** How many calls are hit. One by default; `Infinity` lasts until `clear()`. */
  times?: number
  when?: (params: Params) => boolean
}

export interface Fault {
  error?: RpcError
  delayMs?: number
  answerDelayMs?: number
  dropAnswer?: boolean
}

/** What goes wrong with coming calls. The method `*` matches every call. */
export class Faults {
  private armed: (Fault & Required<FaultScope> & { method: string })[] = []

  /** The call is refused and has no effect. */
  fail(method: string, error: { code?: number; message?: string; data?: unknown } = {}, scope?: FaultScope) {
    const { code = -32603, message = 'internal error', data } = error
    this.arm(method, { error: new RpcError(code, message, data) }, scope)
  }

  /** The call takes effect late. */
  delay(method: string, ms: number, scope?: FaultScope) {
    this.arm(method, { delayMs: ms }, scope)
  }

  /** The call takes effect at once, and its answer is stale when it comes. */
  delayAnswer(method: string, ms: number, scope?: FaultScope) {
    this.arm(method, { answerDelayMs: ms }, scope)
  }

  /** The call takes effect, and is never answered. */
  dropAnswer(method: string, scope?: FaultScope) {
    this.arm(method, { dropAnswer: true }, scope)
  }

  clear() {
    this.armed = []
  }

  take(method: string, params: Params): Fault {
    const fault = this.armed.find((it) => it.times > 0 && [method, '*'].includes(it.method) && it.when(params))
    if (fault) fault.times--
    return fault ?? {}
  }

  private arm(method: string, fault: Fault, scope?: FaultScope) {
    this.armed.push({ method, times: 1, when: () => true, ...fault, ...scope })
  }
}
