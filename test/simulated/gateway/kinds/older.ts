import type { LiveSession } from '../live-session'
import { checkTitle } from '../stored-sessions'
import { type Caller, type Method, type Params, RpcError, without } from '../wire'
import { classic } from './classic'
import { type Kind, overriding } from './kind'

const LATER_METHODS = /^(profiles\.|session\.set_hidden|image\.generate|approval\.(pending|received))/
const LATER_EVENTS = /^(\w+\.changed|session\.reclaimed|clarify\.expire)$/
const STOPPED_EARLY = 'Operation interrupted: waiting for model response (0.1s elapsed).'
const LATER_FIELDS = ['messages_omitted', 'turn_started_at', 'pending_approval', 'pending_clarify']

const ignoring =
  (...keys: string[]) =>
  (inherited: Method, params: Params, caller: Caller) =>
    inherited(without(params, ...keys), caller)

/** Messages have no ids or times, and `profile_name` is the backend's whichever profile owns the session. */
const plainer =
  (...ignored: string[]) =>
  (inherited: Method, params: Params, caller: Caller): Params => {
    const result = inherited(without(params, ...ignored), caller)
    return {
      ...without(result, ...LATER_FIELDS),
      messages: result.messages.map((message: Params) => without(message, 'row_id', 'timestamp', 'args')),
      info: result.info && { ...result.info, profile_name: caller.backend.name },
    }
  }

/** A live session answers from its agent's memory: without the running turn, and with unanswered prompts joined. */
function fromMemory({ turn, context }: LiveSession) {
  const messages: Params[] = []
  for (const { role, text, tool, hidden } of turn && !turn.outcome ? turn.before : context) {
    const last = messages.at(-1)
    if (tool) messages.push({ role, name: tool.name, context: tool.context })
    else if (role === 'user' && last?.role === 'user') last.text += `\n\n${text}`
    else if (text.trim() && !hidden) messages.push({ role, text })
  }
  return messages
}

const methods = overriding(classic.methods, {
  'session.create': (inherited, params, caller) => {
    const own = caller.backend.profileOr(params.profile) === caller.backend.profile
    return plainer('hidden', ...(own ? [] : ['title']))(inherited, params, caller)
  },
  'session.resume': (inherited, params, caller) => {
    const loaded = new Map(caller.backend.sessions)
    const snapshot = plainer('omit_messages', 'defer_history')(inherited, params, caller)
    const live = loaded.get(snapshot.session_id)
    return live ? { ...snapshot, messages: fromMemory(live) } : snapshot
  },
  // These two look in the launch profile's store, whoever owns the session.
  'session.history': (inherited, params, caller) => {
    const own = caller.backend.live(params.session_id).profile === caller.backend.profile
    return own ? plainer()(inherited, params, caller) : { count: 0, messages: [] }
  },
  'session.title': (inherited, params, caller) => {
    checkTitle(caller.backend.profile, caller.backend.live(params.session_id).stored, params.title ?? '')
    return inherited(params, caller)
  },
  'session.compress': plainer(),
  'session.list': (inherited, { limit }, caller) => inherited({ limit, include_hidden: true }, caller),
  'session.delete': ignoring('profile'),
  'prompt.submit': ignoring('queued', 'display_kind'),
  'approval.respond': ignoring('request_id'),
  'cron.manage': ignoring('profile', 'include_disabled', 'repeat', 'continuity'),
  'clarify.respond': (inherited, params, caller) => {
    if (!caller.backend.asks.get(params.request_id)) throw new RpcError(4009, 'no pending answer request')
    return inherited(params, caller)
  },
})

/** Hermes 0.19.0, from `tui_gateway/server.py` of that release. */
export const older: Kind = {
  ...classic,
  name: 'older',
  version: '0.19.0',
  traits: {
    ...classic.traits,
    redirects: false,
    keepsFailedTurn: false,
    autoContinue: false,
    batchQuestions: false,
    teachesMessaging: false,
  },
  methods: without(methods, ...Object.keys(methods).filter((name) => LATER_METHODS.test(name))),
  shapeEvent(event, { backend }) {
    const { type, payload } = event
    const lacking = (...keys: string[]) => ({ ...event, payload: without(payload, ...keys) })
    if (type === 'gateway.ready') return lacking('change_events')
    if (type === 'approval.request') return lacking('request_id', 'allow_session')
    if (type === 'clarify.request') {
      const choices = payload.choices?.map((choice: string) => choice.replace(' (Recommended)', '')) ?? null
      return { ...event, payload: { ...payload, choices } }
    }
    if (type === 'message.complete') {
      const text = payload.status === 'interrupted' && payload.text === '' ? STOPPED_EARLY : payload.text
      return { ...event, payload: { ...without(payload, 'error', 'recoverable'), text } }
    }
    if (type === 'session.info') {
      return { ...event, payload: { ...without(payload, 'turn_started_at'), profile_name: backend.name } }
    }
    return LATER_EVENTS.test(type) ? undefined : event
  },
}
