import type { Backend } from '../../backend'
import type { LiveSession } from '../../live-session'
import { activeToolsets } from '../../profile'
import type { Outcome } from '../../turn/turn'
import { ClientError, hexId, type Methods, type Params } from '../../wire'
import { keysOutside } from '../strict-params'
import { epochOf, load, onAttached, onSession, refusal } from './owner'

// From upstream's gateway/session_authority.py, session_settlement_recovery.py and session_results.py.

/** A prompt that the gateway has accepted. It is stored, so it outlives the process. */
export interface Admission {
  id: string
  submissionId: string
  sequence: number
  prompt: { text: string; images: string[]; hidden?: boolean }
  status: 'queued' | 'started' | 'unknown' | 'terminal'
  outcome: 'completed' | 'failed' | 'interrupted' | 'cancelled' | null
  generation: number | null
  result?: Params
}

const OUTCOMES = { complete: 'completed', error: 'failed', interrupted: 'interrupted' } as const

function admissionsOf({ stored }: LiveSession) {
  stored.admissions ??= []
  return stored.admissions
}

export const generationOf = (session: LiveSession) => admissionsOf(session).filter((it) => it.generation).length

export const isRunning = ({ turn }: LiveSession) => Boolean(turn && !turn.outcome)

const receipt = (session: LiveSession, admission: Admission) => ({
  admission_id: admission.id,
  ref: { profile_id: session.profile.name, session_id: session.id },
  sequence: admission.sequence,
  status: admission.status,
  outcome: admission.outcome,
  authority_epoch: epochOf(session.backend),
  execution_generation: admission.generation,
  session_id: session.id,
  submission_id: admission.submissionId,
})

export const pendingOf = (session: LiveSession) =>
  admissionsOf(session)
    .filter(({ status }) => status !== 'terminal')
    .map((it) => ({ ...receipt(session, it), input_id: it.submissionId, text: it.prompt.text }))

function settle(admission: Admission, { text, status, error }: Outcome) {
  admission.status = 'terminal'
  admission.outcome = OUTCOMES[status]
  admission.result = { final_response: text, error, failed: status === 'error', interrupted: status === 'interrupted' }
}

/** Starts the oldest waiting prompt. One that a crash left `unknown` holds up all behind it. */
function advance(session: LiveSession) {
  const next = admissionsOf(session).find(({ status }) => status !== 'terminal')
  session.onIdle = () => advance(session)
  if (session.turn || next?.status !== 'queued') return
  const { frozen } = session.stored
  session.modelOverride = frozen?.model ?? ''
  session.toolsets = frozen?.toolsets ?? activeToolsets(session.profile)
  next.generation = generationOf(session) + 1
  next.status = 'started'
  void session.start({ ...next.prompt, admission: next }).then((outcome) => {
    if (session.backend.running) settle(next, outcome)
  })
  session.emit('session.info')
}

export function recover(backend: Backend) {
  for (const profile of backend.hermes.profiles.values()) {
    for (const stored of profile.sessions) {
      const open = stored.admissions?.filter(({ status }) => status !== 'terminal') ?? []
      for (const admission of open) if (admission.status === 'started') admission.status = 'unknown'
      if (open.length) advance(load(backend, profile, stored))
    }
  }
}

function imagesIn(attachments: unknown, { profile }: LiveSession): string[] {
  if (attachments === undefined) return []
  const staged = (it: Params) => it.mime && it.path in profile.files && !keysOutside(it, 'path mime').length
  if (!Array.isArray(attachments) || !attachments.length || attachments.length > 10 || !attachments.every(staged)) {
    throw refusal('invalid_params', { field: 'attachments' })
  }
  return attachments.map(({ path }) => path)
}

function find(session: LiveSession, id: string) {
  const admission = admissionsOf(session).find((it) => it.id === id)
  if (!admission) throw refusal('not_found')
  return admission
}

function requireRunning(session: LiveSession, { execution_generation = generationOf(session) }: Params) {
  if (!isRunning(session) || execution_generation !== generationOf(session)) throw refusal('stale_generation')
  return session.turn!
}

export const admissionMethods = {
  'prompt.submit': onSession('text submission_id queued attachments display_kind', (params, session, { socket }) => {
    const { text, submission_id: submissionId = hexId(32) } = params
    if (typeof text !== 'string') throw refusal('invalid_params', { fields: ['text'] })
    const hidden = params.display_kind === 'hidden' || undefined
    const prompt = { text, images: imagesIn(params.attachments, session), hidden }
    const all = admissionsOf(session)
    session.attach(socket)
    const known = all.find((it) => it.submissionId === submissionId)
    if (known && JSON.stringify(known.prompt) !== JSON.stringify(prompt)) throw refusal('admission_conflict')
    if (known) return receipt(session, known)
    const place = { id: hexId(32), submissionId, sequence: all.length + 1 }
    const admission: Admission = { ...place, prompt, status: 'queued', outcome: null, generation: null }
    all.push(admission)
    const answer = receipt(session, admission)
    // These events leave before the answer does.
    session.emit('session.info')
    advance(session)
    return answer
  }),

  'prompt.receipt': onSession('admission_id include_result', (params, session) => {
    const admission = find(session, params.admission_id)
    return { ...receipt(session, admission), result: params.include_result ? admission.result : undefined }
  }),

  'prompt.cancel': onAttached('admission_id', (params, session) => {
    const admission = find(session, params.admission_id)
    if (admission.status === 'started') session.turn?.interrupt()
    if (admission.status === 'queued') {
      Object.assign(admission, { status: 'terminal', outcome: 'cancelled' })
      session.emit('session.info')
    }
    return receipt(session, admission)
  }),

  'prompt.resolve_unknown': onSession('admission_id execution_generation', (params, session, { socket }) => {
    const admission = find(session, params.admission_id)
    if (admission.status !== 'unknown' || !session.viewers.has(socket)) {
      throw new ClientError('This admission was not listed as unknown; resume the session first')
    }
    Object.assign(admission, { status: 'terminal', outcome: 'interrupted' })
    advance(session)
    return receipt(session, admission)
  }),

  'session.interrupt': onAttached('execution_generation', (params, session) => {
    requireRunning(session, params).interrupt()
    return { execution_generation: generationOf(session), execution_state: 'running' }
  }),

  'session.steer': onAttached('text execution_generation', (params, session) => {
    requireRunning(session, params).steers.push(params.text)
    return { status: 'queued', text: params.text, execution_generation: generationOf(session) }
  }),
} satisfies Methods
