import { afterEach, beforeEach, vi } from 'vitest'
import { type GatewayEvent, type HermesOptions, SimulatedHermes } from '.'

export function withFakeTimers() {
  beforeEach(() => void vi.useFakeTimers({ now: Date.UTC(2027, 0, 2, 9) }))
  afterEach(() => void vi.useRealTimers())
}

export const pass = (ms = 100) => vi.advanceTimersByTimeAsync(ms)

/** Moves the fake clock on until `work` settles. `advanceTimersToNextTimerAsync` would fire several frames in one task. */
export async function finish<T>(work: Promise<T>): Promise<T> {
  let settled = false
  const mark = () => {
    settled = true
  }
  work.then(mark, mark)
  for (let steps = 0; !settled && steps < 10_000; steps++) await pass(steps < 200 ? 1 : 100)
  if (!settled) throw new Error('The promise never settled')
  return work
}

/** A socket that records its events, and whose calls move the fake clock. */
export function client(hermes: SimulatedHermes, profile?: string) {
  const socket = hermes.connect(profile)
  const events: GatewayEvent[] = []
  socket.onEvent((event) => events.push(event))
  const call = (method: string, params = {}) => finish(socket.request(method, params))
  const payloads = (type: string) => events.filter((event) => event.type === type).map((event) => event.payload)

  async function open(params = {}) {
    const created = await call('session.create', { profile: 'ada', ...params })
    const on = (method: string, more = {}) => call(method, { session_id: created.session_id, ...more })
    const resume = (more = {}) =>
      on('session.resume', { session_id: created.stored_session_id, profile: 'ada', ...more })
    const say = async (text: string, more = {}) => {
      const answer = await on('prompt.submit', { text, ...more })
      await pass()
      return answer
    }
    return { ...created, on, resume, say }
  }
  return { hermes, socket, events, call, payloads, open }
}

export const start = (options: HermesOptions = {}) => client(new SimulatedHermes({ profiles: ['ada'], ...options }))

export const never = new Promise(() => {})

/** A script that calls one tool, then answers with its result. */
export const using = (name: string, args: Record<string, unknown>) => (call: { toolResults: string[] }) =>
  call.toolResults[0] ?? { tool: { name, args } }
