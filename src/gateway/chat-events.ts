import * as v from 'valibot'
import { text } from './rpc'
import type { GatewayEvent } from './transport'

/** What happens in any session whose events reach this Desktop. */
export type ChatEvent = { live: string } & (
  | { is: 'identified'; stored: string }
  | { is: 'started' }
  | { is: 'ended'; reply?: string; error?: string }
)

const Payload = v.object({ stored_session_id: text, text, status: text, error: text })

export function chatEventIn({ type, session_id: live, payload }: GatewayEvent): ChatEvent | undefined {
  if (!live) return undefined
  if (type === 'message.start') return { live, is: 'started' }
  if (type !== 'session.info' && type !== 'message.complete') return undefined
  const parsed = v.safeParse(Payload, payload)
  if (!parsed.success) return undefined
  const { stored_session_id: stored, text, status, error } = parsed.output
  if (type === 'session.info') return stored ? { live, is: 'identified', stored } : undefined
  return { live, is: 'ended', ...(status === 'error' ? { error: error || text } : { reply: text }) }
}
