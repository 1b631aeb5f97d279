import * as v from 'valibot'
import { call, extra, refusalOf, text } from '../rpc'
import type { Session } from '../session'
import { requestsIn, Snapshot } from '../snapshot'
import { attach } from '../turn/attach'
import { endingOf, findInTranscript, uncertain } from '../turn/transcript'
import type { Whereabouts } from '../turn/types'
import type { Kind } from './kind'
import { strict } from './strict'

const Receipt = v.object({
  admission_id: v.string(),
  status: v.string(),
  outcome: text,
  execution_generation: extra(v.number()),
  result: extra(v.object({ final_response: text, error: text })),
})
const Expired = v.object({ status: v.literal('expired') })

/**
 * Hermes from 0.22: one gateway owns every profile's sessions, and each prompt is admitted to a queue under an id.
 * Upstream: gateway/session_{controls,authority,results,pending_controls}.py, and Desktop's translation of these calls
 * in apps/desktop/src/api/{client,canonical-protocol}.ts.
 */
export const shared: Kind = {
  ...strict,
  name: 'shared',
  sharesWhenAlike: false,
  // gateway/session_{controls,group_controls,bot}.py
  servesByProfile: true,
  sharesStreams: true,
  listsModels: false,
  // gateway/session_{shell,cron,images}.py
  hasShell: false,
  namesJobInRun: false,
  takesPicturesByPath: false,

  async peekRequests(session, known) {
    // What was announced by an event ends with one.
    return [...known.filter(({ id }) => !id.startsWith('srq-')), ...requestsIn(await session.refresh())]
  },

  // A session is in one scope or the other, never both: gateway/session_listing.py.
  listParams: (title) =>
    title ? strict.listParams(title) : ['live', 'stored'].map((scope) => ({ include_hidden: true, scope })),

  resumeParams: (key) => ('id' in key ? { session_id: key.id } : key),

  createSession: (socket, profile, title) =>
    call(socket, 'session.create', { profile, title, hidden: true, follow_profile_config: true }, Snapshot),

  // There is nothing to close, and detaching would also cut off Desktop's own view of the chat.
  closeSession: async () => undefined,

  async renameBotChat(session, title) {
    // There is no `session.set_hidden`: hermes_state_mutations.py.
    const { revision } = await session.refresh()
    const change = { operation: 'sidebar', payload: { hidden: false } }
    await session.send('session.mutate', { ...change, request_id: `unhide-${revision}`, expected_revision: revision })
    return session.send('session.title', { title })
  },

  async submit(session, prompt) {
    const { images, references } = await attach(session, prompt.files)
    const attachments = images.length > 0 ? images : undefined
    const params = { text: prompt.text + references, submission_id: prompt.ref, attachments }
    prompt.admission = (await session.call('prompt.submit', params, Receipt)).admission_id
    return true
  },

  async locate(session, prompt, { pending = [] }) {
    const own = pending.find((row) => row.input_id === prompt.ref)
    // A prompt that a crash left in doubt holds up the whole queue until it is let go.
    for (const { admission_id, status } of pending) {
      if (status === 'unknown') await session.send('prompt.resolve_unknown', { admission_id })
    }
    prompt.admission ??= own?.admission_id
    if (own?.status === 'unknown') return uncertain('Hermes stopped in the middle of this turn.')
    if (own) return own.status === 'started' ? { state: 'running' } : { state: 'queued' }
    const receipt = prompt.admission ? await readReceipt(session, prompt.admission) : undefined
    return receipt ?? findInTranscript(await session.messages(), prompt.ref)
  },

  async interrupt(session, { admission }) {
    const ask = (method: string) => session.call(method, { admission_id: admission }, Receipt)
    // Early gateways cancel only what has not begun.
    const { status, execution_generation } = await ask('prompt.cancel').catch(() => ask('prompt.receipt'))
    if (status !== 'started') return
    // Without the generation, Desktop would name whichever turn it heard of last. A stale one means that ours is over.
    await session.send('session.interrupt', { execution_generation }).catch((error: unknown) => {
      if (refusalOf(error)?.reason !== 'stale_generation') throw error
    })
  },

  async answer(session, request, answer) {
    const announced = request.kind === 'questions' && !request.id.startsWith('srq-')
    if (announced) return session.send('clarify.respond', { request_id: request.id, answer: answer[0] })
    const result = await strict.answer(session, request, answer)
    // Only Desktop's own reply settles a password or a secret: gateway/session_server_requests.py.
    if (request.kind === 'questions' || !v.is(Expired, result)) return result
    throw new Error('This Hermes takes that only in Desktop’s own chat view. Answer there, or stop the turn.')
  },
}

async function readReceipt(session: Session, admission_id: string): Promise<Whereabouts | undefined> {
  const { status, outcome, result } = await session.call(
    'prompt.receipt',
    { admission_id, include_result: true },
    Receipt,
  )
  if (status !== 'terminal') return { state: 'queued' }
  const said = result?.final_response ?? ''
  if (outcome === 'failed') {
    return { state: 'ended', ending: { outcome, reason: result?.error || said || 'Hermes gave no reason.' } }
  }
  if (outcome !== 'completed') return { state: 'ended', ending: { outcome: 'stopped', text: said } }
  return said ? { state: 'ended', ending: endingOf(said, '') } : undefined
}
