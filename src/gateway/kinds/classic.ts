import * as v from 'valibot'
import { messageOf } from '../../core/errors'
import { readProfiles } from '../profile'
import { call } from '../rpc'
import { Snapshot } from '../snapshot'
import type { Socket } from '../transport'
import { attach } from '../turn/attach'
import { parseRequest } from '../turn/requests'
import { findInTranscript } from '../turn/transcript'
import type { Kind } from './kind'

/** Hermes 0.20.4 to 0.21.2. The other kinds say only how they differ. */
export const classic: Kind = {
  name: 'classic',
  can: { profiles: true },
  sharesWhenAlike: true,
  keepsProfilesApart: false,
  listsAnyProfile: true,
  announcesRequests: true,
  scopesCron: true,
  runsEveryRoutine: false,
  teachesMessaging: 'cli',
  servesByProfile: false,
  sharesStreams: false,
  hasShell: true,
  listsModels: true,
  namesJobInRun: true,
  takesPicturesByPath: true,
  ignoresToolsetPin: true,

  listProfiles: ({ main }, pins) =>
    readProfiles(main, pins ? { preferred_session_ids: pins } : { include_sessions: false }),

  listParams: () => [{ include_hidden: true }],

  resumeParams: (key) => ({ session_id: 'id' in key ? key.id : key.title }),

  createSession: createThenTitle,

  closeSession: (session) => session.send('session.close'),

  renameBotChat: (session, title) =>
    session.send('session.title', { title }).catch(async (error: unknown) => {
      if (!messageOf(error).includes('canonical Bot Chat')) throw error
      await session.send('session.set_hidden', { hidden: false })
      return session.send('session.title', { title })
    }),

  async submit(session, { text, files }) {
    const { references } = await attach(session, files)
    // Without `queued`, a prompt that meets a busy session would cut its turn short.
    const params = { text: text + references, queued: true }
    return (await session.call('prompt.submit', params, v.object({ status: v.string() }))).status === 'streaming'
  },

  async locate(session, { ref }, { inflight, queued, running }) {
    if (inflight?.user.includes(ref)) {
      if (inflight.error) return { state: 'ended', ending: { outcome: 'failed', reason: inflight.error } }
      if (running) return { state: 'running', text: inflight.assistant }
    }
    if (queued?.user.includes(ref) || session.restarting) return { state: 'queued' }
    const found = findInTranscript(await session.messages(), ref)
    // Between two turns a queued prompt is, for a moment, neither queued nor in flight.
    return running && found.state === 'absent' ? { state: 'queued' } : found
  },

  interrupt: (session) => session.send('session.interrupt'),

  async peekRequests(session, known) {
    const { approvals } = await session.call('approval.pending', {}, v.object({ approvals: v.array(v.unknown()) }))
    const others = known.filter(({ kind }) => kind !== 'approval')
    return [...others, ...approvals.flatMap((approval) => parseRequest('approval', approval) ?? [])]
  },

  async answer(session, request, answer) {
    const request_id = request.id
    const [first] = answer
    if (request.kind === 'approval') return session.send('approval.respond', { request_id, choice: first })
    if (request.kind === 'password') return session.send('sudo.respond', { request_id, password: first })
    if (request.kind === 'secret') return session.send('secret.respond', { request_id, value: first })
    for (const [index, { id }] of request.questions.entries()) {
      await session.send('clarify.respond', { request_id, question_id: id, answer: answer[index] })
    }
    return undefined
  },
}

/** A title given to `session.create` is applied only after a first turn; `session.title` stores the session now. */
async function createThenTitle(socket: Socket, profile: string, title: string): Promise<Snapshot> {
  const snapshot = await call(
    socket,
    'session.create',
    { profile, hidden: true, follow_profile_config: true },
    Snapshot,
  )
  const ids = { session_id: snapshot.session_id, profile }
  try {
    // The gateway takes a profile that it does not know for its own.
    if ((snapshot.info.profile_name || profile) !== profile) throw new Error(`There is no profile named ${profile}.`)
    await socket.request('session.title', { ...ids, title })
    return snapshot
  } catch (error) {
    await Promise.allSettled([socket.request('session.close', ids)])
    throw error
  }
}
