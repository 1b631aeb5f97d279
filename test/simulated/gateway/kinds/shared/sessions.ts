import { compress } from '../../compression'
import type { LiveSession } from '../../live-session'
import { activeToolsets, type Profile, setting } from '../../profile'
import {
  byId,
  byTitle,
  listed,
  listRow,
  newestPart,
  newSession,
  type Row,
  type StoredSession,
} from '../../stored-sessions'
import { type Caller, ClientError, type Methods, without } from '../../wire'
import { classic } from '../classic'
import { keepsItsTitle } from '../strict'
import { keysOutside } from '../strict-params'
import { isRunning } from './admissions'
import { eventLog, progressOf, replayEpochOf } from './events'
import { epochOf, load, onAttached, onSession, owned, refusal } from './owner'
import { silentRequests, waitingOn } from './prompts'

// From upstream's gateway/session_controls.py, session_local_title.py and session_local_recovery.py.

const CREATE_KEYS = 'title hidden follow_profile_config request_id cwd model toolsets cols source'

/** Snapshots hold stored rows as they are: `content`, not `text`. */
const rawRow = ({ role, text, row_id, tool }: Row) => ({
  role,
  content: text || null,
  row_id,
  tool_call_id: tool && `call_${row_id}`,
})

function attachTo(profile: Profile, stored: StoredSession, { hermes, backend, socket }: Caller, omit = false) {
  const session = load(backend, profile, stored)
  const progress = progressOf(session)
  session.attach(socket)
  return {
    session_id: session.id,
    ...progress,
    ...waitingOn(session),
    pending_submissions: progress.pending,
    messages: omit ? [] : session.rows.filter((row) => !row.hidden).map(rawRow),
    message_count: session.rows.length,
    messages_omitted: omit,
    authority_epoch: epochOf(backend),
    replay_epoch: replayEpochOf(session),
    last_sequence: eventLog(session).length,
    subscription_id: `sub-${session.id}`,
    info: { desktop_protocol: 'hermes-gateway-v1', profile_name: profile.name, version: hermes.kind.version },
  }
}

function titled(profile: Profile, title: string) {
  const found = byTitle(profile, title)
  return found && newestPart(profile, found)
}

function requireValidTitle(title: unknown) {
  if (typeof title !== 'string' || !title.trim() || [...title].length > 100) {
    throw refusal('invalid_params', { field: 'title' })
  }
}

/** With a title that is in use, this gives that session. */
const getOrCreate = owned(CREATE_KEYS, (params, profile, caller) => {
  if ('title' in params) requireValidTitle(params.title)
  const existing = titled(profile, params.title)
  if (existing) return attachTo(profile, existing, caller)
  const stored = newSession({ title: params.title ?? '', hidden: Boolean(params.hidden), source: 'gui' })
  const model = params.model ?? setting(profile, 'model.default')
  if (!params.follow_profile_config) stored.frozen = { model, toolsets: [...activeToolsets(profile)] }
  load(caller.backend, profile, stored).persist()
  return attachTo(profile, stored, caller)
})

const row = (stored: StoredSession, running: boolean) => ({
  ...without(listRow(stored), 'preview'),
  session_id: stored.id,
  running,
})

const asBefore = (method: string) => onSession('', (params, _, caller) => classic.methods[method]!(params, caller))

export const sessionMethods = {
  'session.create': (params, caller) => {
    const explicit = keysOutside(params, `${CREATE_KEYS} profile`)
    if (explicit.length) {
      throw new ClientError(`Canonical gateway does not support explicit session options: ${explicit.join(', ')}`)
    }
    return getOrCreate(params, caller)
  },

  'session.resume': owned(
    'session_id title omit_messages defer_history source cols lazy',
    (params, profile, caller) => {
      if ('session_id' in params === 'title' in params) throw refusal('invalid_params')
      const stored = 'title' in params ? titled(profile, params.title) : byId(profile, params.session_id)
      if (!stored) throw refusal('not_found')
      return attachTo(profile, stored, caller, Boolean(params.omit_messages && !params.lazy))
    },
  ),

  'session.list': owned('limit title include_hidden scope', (params, profile, { backend }) => {
    const { title, limit = 200, scope = 'live' } = params
    if (limit < 1 || limit > 200 || (title && params.scope)) throw refusal('invalid_params')
    const live = (stored: StoredSession) => backend.liveFor(stored.id)
    if (title) {
      const found = titled(profile, title)
      const ids = { resolved_id: found?.id, root_title: title }
      return { sessions: found ? [{ ...row(found, Boolean(live(found))), ...ids }] : [], scope: 'stored' }
    }
    const inScope = listed(profile, params.include_hidden).filter((stored) => (scope === 'stored') === !live(stored))
    return { sessions: inScope.slice(0, limit).map((stored) => row(stored, Boolean(live(stored)?.turn))), scope }
  }),

  'session.active_list': owned('current_session_id', (params, profile, caller) => {
    const { sessions } = classic.methods['session.active_list']!(params, caller)
    const own = sessions.filter(({ id }: LiveSession) => byId(profile, id))
    return { sessions: own.map((it: object) => ({ ...it, preview: '' })) }
  }),

  'session.title': onSession('title', ({ title }, session, { socket }) => {
    if (!session.viewers.has(socket)) throw new ClientError('Session revision unavailable; resume it first')
    requireValidTitle(title)
    if ((byTitle(session.profile, title) ?? session.stored) !== session.stored) throw refusal('invalid_params')
    if (keepsItsTitle(session.stored, title)) throw refusal('invalid_params')
    session.stored.title = title
    session.persist()
    return { ok: true, session_id: session.id, operation: 'rename', revision: progressOf(session).revision, title }
  }),

  // hermes_state_mutations.py. Only the change that no older verb is translated to.
  'session.mutate': onSession('request_id expected_revision operation payload', (params, session) => {
    const { request_id, expected_revision, operation, payload } = params
    if (!request_id || operation !== 'sidebar' || typeof payload?.hidden !== 'boolean') throw refusal('invalid_params')
    const { revision } = progressOf(session)
    if (expected_revision !== revision) throw refusal('revision_conflict', { revision })
    session.stored.hidden = payload.hidden
    return { session_id: session.id, operation, revision, ...payload }
  }),

  'session.compress': onAttached('focus_topic', (_, session) => {
    if (isRunning(session)) throw refusal('session_busy')
    return { ok: true, session_id: session.id, operation: 'compress', ...compress(session) }
  }),

  'session.events.since': onSession('last_sequence replay_epoch', (params, session) => {
    const log = eventLog(session)
    const replay_epoch = replayEpochOf(session)
    const lost = params.replay_epoch !== replay_epoch
    const events = lost ? [] : log.slice(params.last_sequence ?? 0)
    const gap = { truncated: lost, snapshot_required: lost }
    const open_requests = silentRequests(session)
    return { events, count: events.length, latest_seq: log.length, replay_epoch, ...gap, open_requests }
  }),

  'session.detach': onSession('subscription_id', (_, session, { socket }) => ({
    detached: session.viewers.delete(socket),
  })),

  'session.history': asBefore('session.history'),
  'session.usage': asBefore('session.usage'),
} satisfies Methods
