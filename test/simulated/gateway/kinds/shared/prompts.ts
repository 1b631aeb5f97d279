import type { LiveSession } from '../../live-session'
import type { Ask } from '../../turn/asks'
import { type Caller, ClientError, type Methods } from '../../wire'
import type { Kind } from '../kind'
import { announceWithdrawal, openRequest } from '../server-requests'
import { strict } from '../strict'
import { generationOf } from './admissions'
import { onSession, refusal } from './owner'

// From upstream's gateway/session_pending_controls.py and apps/desktop/src/api/canonical-protocol.ts.

const CHOICES = ['once', 'deny', 'session', 'always']

/** Approvals and single questions are announced. Batches, sudo and secrets stay silent requests from the server. */
const isAnnounced = ({ kind, payload }: Ask) => kind === 'approval' || (kind === 'clarify' && !payload.questions)

function promptOf({ id, kind, session, payload }: Ask) {
  const { command, description, question, choices } = payload
  const details =
    kind === 'approval'
      ? { command, description, choices: CHOICES }
      : { question, choices: choices ?? [], multi_select: false }
  return { kind, prompt_id: id, execution_generation: generationOf(session), ...details }
}

const withRequestId = (ask: Ask) => ({ ...promptOf(ask), request_id: ask.id })

function asOpenRequest(ask: Ask) {
  if (!isAnnounced(ask)) return openRequest(ask)
  const prompt = withRequestId(ask)
  const params = ask.kind === 'approval' ? prompt : { questions: [{ ...prompt, qid: ask.id }] }
  return { id: ask.id, method: ask.kind, params: { session_id: ask.session.id, ...params } }
}

export const silentRequests = (session: LiveSession) =>
  session.backend.asks
    .of(session)
    .filter((ask) => !isAnnounced(ask))
    .map(openRequest)

/** The part of a snapshot that says what waits for the user. */
export function waitingOn(session: LiveSession) {
  const asks = session.backend.asks.of(session)
  const announced = asks.filter(isAnnounced)
  const first = (kind: string) => announced.filter((ask) => ask.kind === kind).map(withRequestId)[0]
  return {
    prompts: announced.map(promptOf),
    open_requests: asks.map(asOpenRequest),
    pending_approval: first('approval'),
    pending_clarify: first('clarify'),
  }
}

export const announceAsk: Kind['announceAsk'] = (ask, phase) => {
  const { id, kind, session } = ask
  if (!isAnnounced(ask)) announceWithdrawal(ask, phase)
  else if (phase === 'opened') session.emit(`${kind}.request`, withRequestId(ask))
  else session.emit(`${kind}.settled`, { prompt_id: id, execution_generation: generationOf(session) })
}

function resolve(id: string, answer: unknown, { backend, socket }: Caller) {
  const ask = backend.asks.get(id)
  if (!ask || !isAnnounced(ask) || !ask.session.viewers.has(socket)) {
    throw new ClientError('Prompt is stale or unavailable; resume the session')
  }
  if (typeof answer !== 'string' || (ask.kind === 'approval' && !CHOICES.includes(answer))) {
    throw refusal('invalid_params')
  }
  ask.settle(answer)
  return { status: 'resolved', prompt_id: id }
}

export const promptMethods = {
  'approval.respond': onSession('request_id choice', (it, _, caller) => resolve(it.request_id, it.choice, caller)),
  'clarify.respond': onSession('request_id answer', (it, _, caller) => resolve(it.request_id, it.answer, caller)),

  'approval.pending': onSession('', (_, session) => ({
    approvals: session.backend.asks.of(session, 'approval').map(withRequestId),
  })),

  'clarify.lock': (params, caller) =>
    String(params.request_id).startsWith('srq-')
      ? strict.methods['clarify.lock']!(params, caller)
      : resolve(params.request_id, typeof params.answer === 'string' ? params.answer : '', caller),

  // The owner has no handler for it, and the old one that takes the call knows none of the owner's requests.
  'request.answer': () => ({ status: 'expired' }),
} satisfies Methods
