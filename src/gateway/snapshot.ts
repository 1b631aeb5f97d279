import * as v from 'valibot'
import { extra, text, time } from './rpc'
import { parseRequest } from './turn/requests'
import type { Tokens, UserRequest } from './turn/types'

const count = extra(v.number())

/** A session's use since it was loaded. `prompt` counts cached input too, so it is preferred. */
export const Usage = v.pipe(
  v.object({ model: text, prompt: count, input: count, completion: count, output: count }),
  v.transform((usage): Tokens & { model: string } => ({
    model: usage.model,
    input: usage.prompt ?? usage.input ?? 0,
    output: usage.completion ?? usage.output ?? 0,
  })),
)
export type Usage = v.InferOutput<typeof Usage>

/** Shared gateways give stored rows, whose `content` may be a list of parts: gateway/session_local_recovery.py. */
const Content = v.union([
  v.string(),
  v.pipe(
    v.array(v.object({ text })),
    v.transform((parts) => parts.map((part) => part.text).join('\n')),
  ),
])

export interface ChatMessage {
  role: string
  text: string
  /** Zero when the gateway does not say. */
  at: number
  /** For the role `tool`. */
  tool: string
}

const Message = v.pipe(
  v.object({ role: v.string(), text, content: extra(Content), timestamp: extra(time), name: text, context: text }),
  v.transform(
    (row): ChatMessage => ({
      role: row.role,
      text: row.role === 'tool' ? row.context : row.text || (row.content ?? ''),
      at: row.timestamp ?? 0,
      tool: row.name,
    }),
  ),
)

/**
 * A session as `session.create` and `session.resume` describe it, on every kind of gateway.
 * Upstream: tui_gateway/contracts/{sessions,canonical_sessions}.py.
 */
export const Snapshot = v.object({
  session_id: v.string(),
  stored_session_id: text,
  session_key: text,
  resumed: text,
  message_count: count,
  revision: count,
  messages: v.nullish(v.array(Message), []),
  running: v.nullish(v.boolean(), false),
  info: v.nullish(v.object({ profile_name: text, lazy: extra(v.boolean()), usage: extra(Usage) }), {}),
  inflight: v.nullish(v.object({ user: text, assistant: text, error: text })),
  queued: v.nullish(v.object({ user: text })),
  auto_continue: v.optional(v.unknown()),
  pending: extra(v.array(v.object({ admission_id: v.string(), input_id: text, status: v.string() }))),
  pending_approval: v.optional(v.unknown()),
  pending_clarify: v.optional(v.unknown()),
  open_requests: extra(v.array(v.object({ id: v.string(), method: v.string(), params: v.unknown() }))),
})
export type Snapshot = v.InferOutput<typeof Snapshot>

export function storedIdOf(snapshot: Snapshot): string {
  return snapshot.session_key || snapshot.stored_session_id || snapshot.resumed || snapshot.session_id
}

/** What the session waits for the user to answer. */
export function requestsIn(snapshot: Partial<Snapshot>): UserRequest[] {
  const open = (snapshot.open_requests ?? []).map(({ id, method, params }) => {
    const request = parseRequest(method, params)
    // An approval is answered under its own id, everything else under the id of the request that carries it.
    return request && (request.kind === 'approval' && request.id ? request : { ...request, id })
  })
  const pending = [
    parseRequest('approval', snapshot.pending_approval),
    parseRequest('clarify', snapshot.pending_clarify),
  ]
  const requests = [...pending, ...open].filter((request) => request !== undefined)
  return [...new Map(requests.map((request) => [request.id, request])).values()]
}
