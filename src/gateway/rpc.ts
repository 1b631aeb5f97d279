import * as v from 'valibot'
import { messageOf } from '../core/errors'
import type { Params, Socket } from './transport'

/** Makes one call and checks the answer. Fields that the schema does not name are ignored. */
export async function call<Schema extends v.GenericSchema>(
  socket: Pick<Socket, 'request'>,
  method: string,
  params: Params,
  schema: Schema,
  timeoutMs?: number,
): Promise<v.InferOutput<Schema>> {
  const parsed = v.safeParse(schema, await socket.request(method, params, timeoutMs))
  if (parsed.success) return parsed.output
  const [issue] = parsed.issues
  throw new MalformedAnswer(`Hermes gave a malformed answer to ${method} (at ${v.getDotPath(issue) ?? 'the top'}).`)
}

class MalformedAnswer extends Error {}

/** Whether the gateway could not be reached, as opposed to answering badly. */
export function isTransportFailure(error: unknown): boolean {
  return !refusalOf(error) && !(error instanceof MalformedAnswer)
}

/** Only shared gateways give a `reason`: gateway/session_controls.py. */
const Refusal = v.object({
  code: v.number(),
  data: v.fallback(v.object({ reason: v.optional(v.string()) }), {}),
})

/** The gateway's own "no". Undefined for a lost socket or a time-out, after which the call may still have run. */
export function refusalOf(error: unknown): { code: number; reason?: string } | undefined {
  const parsed = v.safeParse(Refusal, error)
  if (parsed.success) return { code: parsed.output.code, reason: parsed.output.data.reason }
  // Older Desktops pass on the gateway's wording without its code.
  const message = messageOf(error)
  if (message.startsWith('unknown method')) return { code: UNKNOWN_METHOD }
  return message === 'session not found' ? { code: NO_STORED_SESSION } : undefined
}

export const UNKNOWN_METHOD = -32601
const NO_LIVE_SESSION = 4001
const NO_STORED_SESSION = 4007

/** Whether the gateway said that there is no such session. Any other failure says nothing about that. */
export function isNoSuchSession(error: unknown): boolean {
  const refusal = refusalOf(error)
  if (refusal?.reason) return refusal.reason === 'not_found'
  return refusal?.code === NO_LIVE_SESSION || refusal?.code === NO_STORED_SESSION
}

/** For `.catch`: a session that does not exist becomes undefined, and every other failure stays one. */
export function ifNoSuchSession(error: unknown): undefined {
  if (isNoSuchSession(error)) return undefined
  throw error
}

/** Text that a gateway may leave out or send as null. */
export const text = v.nullish(v.string(), '')

/** A time that the gateway gives in seconds, as milliseconds. */
export const time = v.pipe(
  v.nullish(v.number(), 0),
  v.transform((seconds) => Math.round(seconds * 1000)),
)

/** A part that Muster can do without: missing or of an unknown shape, it is left out. */
export const extra = <Schema extends v.GenericSchema>(schema: Schema) => v.fallback(v.optional(schema), undefined)
