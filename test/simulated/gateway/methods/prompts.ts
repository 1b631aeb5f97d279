import type { LiveSession } from '../live-session'
import { setting } from '../profile'
import type { Ask } from '../turn/asks'
import type { Prompt } from '../turn/turn'
import { type Method, type Methods, type Params, RpcError, without } from '../wire'

function submitWhileBusy(session: LiveSession, prompt: Prompt, queued: boolean) {
  const turn = session.turn!
  const mode = queued ? 'queue' : (setting(session.backend.profile, 'display.busy_input_mode') ?? 'interrupt')
  const textOnly = !prompt.images?.length
  if (mode === 'steer' && textOnly) {
    turn.steers.push(prompt.text)
    return 'steered'
  }
  if (mode === 'interrupt' && textOnly) {
    if (session.hermes.kind.traits.redirects && turn.redirect(prompt.text)) return 'redirected'
    turn.interrupt()
  }
  session.enqueue(prompt)
  return 'queued'
}

/** Answers one question of a batch. The last answer releases the turn. */
export function answerQuestion(ask: Ask, questionId: string, answer: string) {
  const ids: string[] = ask.payload.questions.map((question: Params) => question.qid)
  if (!ids.includes(questionId)) throw new RpcError(4002, `unknown question_id '${questionId}'`)
  ask.answers[questionId] = answer
  const remaining = ids.filter((id) => !(id in ask.answers))
  if (!remaining.length) ask.settle(ask.answers)
  return { status: 'ok', remaining }
}

const responder =
  (key: string): Method =>
  (params, { backend }) => {
    if (!params.request_id) throw new RpcError(4009, `no pending ${key} request`)
    const ask = backend.asks.get(params.request_id)
    if (!ask || ask.kind === 'approval') return { status: 'expired' }
    if (ask.payload.questions && params.question_id) return answerQuestion(ask, params.question_id, params[key] ?? '')
    ask.settle(params[key] ?? '')
    return { status: 'ok' }
  }

export const promptMethods = {
  'prompt.submit': (params, { backend, socket }) => {
    const session = backend.live(params.session_id)
    const hidden = params.display_kind === 'hidden' || undefined
    const prompt = { text: String(params.text ?? ''), images: session.images.splice(0), hidden, socket }
    session.attach(socket)
    if (session.turn) return { status: submitWhileBusy(session, prompt, params.queued) }
    void session.start(prompt)
    return { status: 'streaming' }
  },

  'session.interrupt': (params, { backend }) => {
    const session = backend.live(params.session_id)
    session.queue = []
    session.turn?.steers.splice(0)
    session.turn?.interrupt()
    return { status: 'interrupted' }
  },

  // A steer sent while idle is accepted and never seen again.
  'session.steer': (params, { backend }) => {
    const text = String(params.text ?? '').trim()
    if (!text) throw new RpcError(4002, 'text is required')
    backend.live(params.session_id).turn?.steers.push(text)
    return { status: 'queued', text }
  },

  'approval.respond': (params, { backend }) => {
    const waiting = backend.asks.of(backend.live(params.session_id), 'approval')
    const ask = waiting.find((it) => !params.request_id || it.id === params.request_id)
    ask?.settle(params.choice ?? 'deny')
    return { resolved: ask ? 1 : 0 }
  },

  'approval.pending': (params, { backend }) => ({
    approvals: backend.asks.of(backend.live(params.session_id), 'approval').map((it) => without(it.payload, 'choices')),
  }),

  'approval.received': (params, { backend }) => ({ acknowledged: Boolean(backend.asks.get(params.request_id)) }),
  'clarify.respond': responder('answer'),
  'sudo.respond': responder('password'),
  'secret.respond': responder('value'),
} satisfies Methods
