import { seconds } from '../clock'
import { compress } from '../compression'
import { LiveSession } from '../live-session'
import {
  byId,
  byTitle,
  checkTitle,
  lastActive,
  listed,
  listRow,
  messagesOf,
  newestPart,
  newSession,
  summary,
} from '../stored-sessions'
import { type Method, type Methods, type Params, RpcError } from '../wire'

const RECOVERY_NOTE = '[System note: Your previous turn was interrupted mid-run. The interrupted request was:]'
const RECOVERY_WINDOW_SECONDS = 15 * 60

const lazyInfo = ({ model, profile }: LiveSession) => ({
  model,
  tools: {},
  skills: {},
  cwd: '/home/user',
  lazy: true,
  profile_name: profile.name,
})

function inflight(session: LiveSession) {
  const { turn, failed } = session
  if (turn && !turn.outcome) return { user: turn.prompt.text, assistant: turn.streamed, streaming: true }
  if (!failed) return undefined
  const { status, error, recoverable } = failed.outcome!
  return { user: failed.prompt.text, assistant: failed.streamed, streaming: false, status, error, recoverable }
}

function snapshot(session: LiveSession, params: Params) {
  const { asks } = session.backend
  const omit = Boolean(params.omit_messages || params.defer_history)
  return {
    session_id: session.id,
    session_key: session.stored.id,
    resumed: session.stored.id,
    message_count: session.rows.length,
    messages: omit ? [] : messagesOf(session.rows),
    messages_omitted: omit,
    info: session.info,
    running: Boolean(session.turn),
    status: session.status,
    started_at: session.startedAt,
    turn_started_at: session.turn?.startedAt ?? null,
    inflight: inflight(session),
    queued: session.queue[0] && { user: session.queue[0].text },
    pending_approval: asks.of(session, 'approval')[0]?.payload,
    pending_clarify: asks.of(session, 'clarify')[0]?.payload,
  }
}

/** Restarts a turn that no process finished. The marker cannot tell a dead backend from another live one. */
function autoContinue(session: LiveSession) {
  const { unfinished } = session.stored
  if (!unfinished || unfinished.attempts >= 2 || seconds() - unfinished.at > RECOVERY_WINDOW_SECONDS) return undefined
  const recovery = { prompt: unfinished.prompt, attempts: unfinished.attempts + 1 }
  session.backend.after(0, () => {
    if (!session.turn) void session.start({ text: `${RECOVERY_NOTE}\n\n${recovery.prompt}`, recovery })
  })
  return { attempt: recovery.attempts, interrupted_at: unfinished.at }
}

const create: Method = (params, { backend, socket }) => {
  const stored = newSession({ hidden: Boolean(params.hidden), source: params.source || 'desktop' })
  const session = new LiveSession(backend, backend.profileOr(params.profile), stored)
  session.pendingTitle = String(params.title ?? '').trim()
  session.modelOverride = params.model ?? ''
  session.closeOnDisconnect = Boolean(params.close_on_disconnect)
  const seed = (params.messages ?? []).map((it: Params) => ({ role: it.role, text: it.content ?? it.text }))
  for (const row of seed) {
    if (params.parent_session_id) session.record(row)
    else session.context.push(row)
  }
  session.attach(socket)
  session.build()
  const ids = { session_id: session.id, stored_session_id: stored.id }
  return { ...ids, message_count: seed.length, messages: seed, info: lazyInfo(session) }
}

const resume: Method = (params, { hermes, backend, socket }) => {
  if (!params.session_id) throw new RpcError(4006, 'session_id required')
  const profile = backend.profileOr(params.profile)
  const found = byId(profile, params.session_id) ?? byTitle(profile, params.session_id)
  if (!found) throw new RpcError(4007, 'session not found')
  const stored = params.lazy ? found : newestPart(profile, found)
  const live = backend.liveFor(stored.id)
  const session = live ?? new LiveSession(backend, profile, stored)
  session.attach(socket)
  if (live) return snapshot(live, params)
  if (!params.lazy) session.build()
  const auto_continue = !params.lazy && hermes.kind.traits.autoContinue ? autoContinue(session) : undefined
  return { ...snapshot(session, params), info: lazyInfo(session), inflight: null, auto_continue }
}

export const sessionMethods = {
  'session.create': create,
  'session.resume': resume,

  'session.list': (params, { backend }) => ({
    sessions: listed(backend.profileOr(params.profile), params.include_hidden)
      .slice(0, params.limit || 200)
      .map(listRow),
  }),

  'session.active_list': (_, { backend }) => ({
    sessions: [...backend.sessions.values()].map((session) => ({
      ...summary(session.stored),
      id: session.id,
      session_key: session.stored.id,
      title: session.title,
      status: session.status,
      model: session.model,
      started_at: session.startedAt,
      last_active: Math.max(session.startedAt, lastActive(session.stored)),
      current: false,
    })),
  }),

  'session.history': (params, { backend }) => {
    const { rows } = backend.live(params.session_id)
    return { count: rows.length, messages: messagesOf(rows) }
  },

  'session.title': (params, { backend }) => {
    const session = backend.live(params.session_id)
    if (!('title' in params)) return { title: session.title, session_key: session.stored.id }
    const title = String(params.title ?? '').trim()
    if (!title) throw new RpcError(4021, 'title required')
    // Stored first, so a refused title leaves an empty, untitled row.
    session.persist()
    const clean = title.replace(/\s+/g, ' ')
    checkTitle(session.profile, session.stored, clean)
    session.stored.title = clean
    session.pendingTitle = ''
    session.emit('session.info', session.info)
    return { pending: false, title }
  },

  'session.set_hidden': (params, { hermes, backend }) => {
    const live = backend.sessions.get(params.session_id)
    const profile = live?.profile ?? backend.profileOr(params.profile)
    const stored = live?.stored ?? byId(profile, params.session_id)
    if (!stored) throw new RpcError(4001, 'session not found')
    stored.hidden = Boolean(params.hidden ?? true)
    hermes.changed(profile, 'sessions')
    return { hidden: stored.hidden, session_key: stored.id }
  },

  'session.close': (params, { backend }) => {
    const session = backend.sessions.get(params.session_id)
    session?.close()
    return { closed: Boolean(session) }
  },

  'session.delete': (params, { hermes, backend }) => {
    if (backend.liveFor(params.session_id)) throw new RpcError(4023, 'cannot delete an active session')
    const profile = backend.profileOr(params.profile)
    if (!byId(profile, params.session_id)) throw new RpcError(4007, 'session not found')
    profile.sessions = profile.sessions.filter((session) => session.id !== params.session_id)
    hermes.changed(profile, 'sessions')
    return { deleted: params.session_id }
  },

  'session.usage': (params, { backend }) => backend.live(params.session_id).usage,

  'session.compress': (params, { backend }) => {
    const session = backend.live(params.session_id)
    if (session.turn) throw new RpcError(4009, 'session busy')
    const counts = compress(session)
    const { usage, info, stored } = session
    return { status: 'compressed', ...counts, usage, info, messages: messagesOf(stored.rows) }
  },
} satisfies Methods
