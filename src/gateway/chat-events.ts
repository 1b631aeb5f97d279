import * as v from 'valibot'
import type { Dispose } from '../core/lifetime'
import { text } from './rpc'
import type { Transport } from './transport'

/** What happens in any session whose events reach this Desktop. */
export type ChatEvent = { live: string } & (
  | { is: 'identified'; stored: string }
  | { is: 'started' }
  | { is: 'ended'; reply?: string; error?: string }
)

const Payload = v.object({ stored_session_id: text, text, status: text, error: text })

export function onChatEvent(transport: Transport, listener: (event: ChatEvent) => void): Dispose {
  return transport.onEvent(({ type, session_id: live, payload }) => {
    if (!live) return
    if (type === 'message.start') return listener({ live, is: 'started' })
    if (type !== 'session.info' && type !== 'message.complete') return
    const parsed = v.safeParse(Payload, payload)
    if (!parsed.success) return
    const { stored_session_id: stored, text, status, error } = parsed.output
    if (type === 'message.complete') {
      listener({ live, is: 'ended', ...(status === 'error' ? { error: error || text } : { reply: text }) })
    } else if (stored) listener({ live, is: 'identified', stored })
  })
}
