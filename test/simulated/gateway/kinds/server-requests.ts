import { answerQuestion } from '../methods/prompts'
import type { Ask } from '../turn/asks'
import { type Methods, without } from '../wire'
import type { Kind } from './kind'

// From upstream's tui_gateway/server_requests.py. These requests go to Desktop itself, so a plugin hears no event.

export const openRequest = ({ serverId, kind, session, payload, answers }: Ask) => ({
  id: serverId,
  method: kind,
  params: {
    session_id: session.id,
    ...(kind === 'approval' ? payload : without(payload, 'request_id')),
    answers: Object.keys(answers).length ? answers : undefined,
  },
})

export const announceWithdrawal: Kind['announceAsk'] = ({ serverId, kind, session }, phase) => {
  if (phase === 'opened' || phase === 'answered') return
  session.emit('request.cancel', { id: serverId, method: kind, reason: phase === 'expired' ? 'timeout' : phase })
}

export const serverRequestMethods = {
  // No events are kept for replay here.
  'session.events.since': ({ session_id }, { backend }) => ({
    events: [],
    open_requests: backend.asks.of(backend.live(session_id)).map(openRequest),
  }),

  'clarify.lock': (params, { backend }) => {
    const ask = backend.asks.byServerId(params.request_id)
    return ask?.payload.questions ? answerQuestion(ask, params.question_id, params.answer) : { status: 'expired' }
  },

  'request.answer': ({ id, result = {} }, { backend }) => {
    const ask = backend.asks.byServerId(id)
    if (!ask) return { status: 'expired' }
    const key = { approval: 'choice', clarify: ask.payload.questions ? 'answers' : 'answer' }[ask.kind as string]
    ask.settle(result[key ?? 'value'] ?? '')
    return { status: 'ok' }
  },
} satisfies Methods
