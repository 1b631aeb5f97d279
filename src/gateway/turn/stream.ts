import * as v from 'valibot'
import { extra, text } from '../rpc'
import type { GatewayEvent } from '../transport'
import { parseRequest } from './requests'
import { endingOf } from './transcript'
import type { Ending, ToolStep, UserRequest } from './types'

/** Upstream: tui_gateway/contracts/events.py, gateway/session_settlement_recovery.py. */
const Payload = v.fallback(
  v.object({
    text: v.fallback(v.string(), ''),
    status: extra(v.string()),
    outcome: extra(v.string()),
    error: v.fallback(v.string(), ''),
    segment: extra(v.number()),
    offset: extra(v.number()),
    already_streamed: extra(v.boolean()),
    tool_id: extra(v.string()),
    name: text,
    context: text,
    id: extra(v.string()),
    request_id: extra(v.string()),
    prompt_id: extra(v.string()),
  }),
  { text: '', error: '', name: '', context: '' },
)
type Payload = v.InferOutput<typeof Payload>

/** What one turn has shown so far. It is given only events that are known to belong to that turn. */
export class TurnStream {
  text = ''
  steps: ToolStep[] = []
  requests: UserRequest[] = []
  private readonly running = new Map<string, ToolStep>()
  /** How much of `text` came before the latest tool. */
  private preambleLength = 0
  /** How much has arrived of each segment, on gateways that may send a piece twice. */
  private readonly received = new Map<number, number>()
  private readonly settled = new Set<string>()
  private listed = new Set<string>()
  private unnamed = 0

  get tool(): ToolStep | undefined {
    return [...this.running.values()].at(-1)
  }

  /** Gives the turn's ending if this event is its last. */
  take({ type, payload: raw }: GatewayEvent): Ending | undefined {
    const payload = v.parse(Payload, raw)
    const [topic = '', action] = type.split('.')
    if (type === 'message.complete') return this.ending(payload)
    if (type === 'message.delta') this.append(payload)
    else if (type === 'message.interim' && payload.already_streamed === false) this.text += `\n\n${payload.text}`
    else if (type === 'tool.start') this.startTool(payload)
    else if (type === 'tool.complete') this.endTool(payload)
    else if (action === 'request') this.ask(parseRequest(topic, raw))
    else if (action === 'expire' || action === 'settled' || action === 'cancel') {
      this.settle(payload.request_id ?? payload.prompt_id ?? payload.id ?? '')
    }
    return undefined
  }

  /** Fills in what events did not bring. A request that snapshots listed and no longer do was answered elsewhere. */
  catchUp(textSoFar: string | undefined, requests: UserRequest[], missedEvents: boolean): void {
    if (textSoFar !== undefined && (missedEvents || textSoFar.length > this.text.length)) {
      // A turn that the gateway has restarted begins its text again.
      if (!textSoFar.startsWith(this.text.slice(0, this.preambleLength))) this.preambleLength = 0
      this.text = textSoFar
    }
    const listed = new Set(requests.map((request) => request.id))
    this.requests = this.requests.filter(({ id }) => listed.has(id) || !this.listed.has(id))
    this.listed = listed
    for (const request of requests) this.ask(request)
  }

  settle(id: string): void {
    this.settled.add(id)
    this.requests = this.requests.filter((request) => request.id !== id)
  }

  private ask(request: UserRequest | undefined): void {
    if (!request || this.settled.has(request.id) || this.requests.some(({ id }) => id === request.id)) return
    // Older gateways give approvals no id, and answer the oldest.
    this.requests = [...this.requests, request.id ? request : { ...request, id: `unnamed-${++this.unnamed}` }]
  }

  private append({ text, segment = 0, offset }: Payload): void {
    if (offset !== undefined) {
      const received = this.received.get(segment) ?? 0
      if (offset < received) return
      if (offset > received) this.text += '…'
      this.received.set(segment, offset + text.length)
    }
    this.text += text
  }

  private startTool({ tool_id, name, context }: Payload): void {
    const step = { tool: name, detail: context }
    this.running.set(tool_id ?? name, step)
    this.steps = [...this.steps, step]
    this.preambleLength = this.text.length
  }

  private endTool({ tool_id, name }: Payload): void {
    this.running.delete(tool_id ?? name)
    // Only a running tool can be waiting for an answer.
    if (this.running.size === 0) for (const { id } of this.requests) this.settle(id)
  }

  private ending({ text, status, outcome, error }: Payload): Ending | undefined {
    if (status === 'interrupted' || outcome === 'cancelled') return { outcome: 'stopped', text: this.text.trim() }
    if (status === 'error' || outcome === 'failed') {
      return { outcome: 'failed', reason: error || text || 'Hermes gave no reason.' }
    }
    // A shared gateway may leave out text that it has streamed; the stored reply is then the one to trust.
    if (!text && outcome) return undefined
    const preamble = this.text.slice(0, this.preambleLength).trim()
    return endingOf(text, preamble === text.trim() ? '' : preamble)
  }
}
