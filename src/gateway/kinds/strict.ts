import * as v from 'valibot'
import { readProfiles } from '../profile'
import { requestsIn, Snapshot } from '../snapshot'
import { classic } from './classic'
import type { Kind } from './kind'

/**
 * Hermes from 0.21.3: an unknown parameter is refused, and what a bot asks goes to Desktop as a request, not an event.
 * Upstream: tui_gateway/contracts/{registry,sessions,prompt_voice,server_requests}.py, tui_gateway/server_requests.py.
 */
export const strict: Kind = {
  ...classic,
  name: 'strict',
  // tui_gateway/model_switch.py. 0.21.3 still mixed up MCP servers, so a bot that differs goes by its own route.
  keepsProfilesApart: true,
  announcesRequests: false,
  // hermes_cli/web_server.py
  runsEveryRoutine: true,
  // tools/bot_mode_dm.py
  teachesMessaging: 'tool',
  // tui_gateway/methods_profiles.py
  ignoresToolsetPin: false,

  listProfiles: ({ main }, pins) => readProfiles(main, { include_sessions: pins !== undefined }),

  listParams: (title) => [{ include_hidden: true, title }],

  async peekRequests(session) {
    const Open = v.object({ open_requests: Snapshot.entries.open_requests })
    return requestsIn(await session.call('session.events.since', { last_seen: 2 ** 31 }, Open))
  },

  async answer(session, request, answer) {
    if (request.kind === 'approval') return classic.answer(session, request, answer)
    const { socket, profile } = session
    const settle = (result: object): Promise<unknown> =>
      socket.request('request.answer', { profile, id: request.id, result })
    if (request.kind !== 'questions') return settle({ value: answer[0] })
    for (const [index, { id }] of request.questions.entries()) {
      if (id === undefined) return settle({ answer: answer[index] })
      await socket.request('clarify.lock', { profile, request_id: request.id, question_id: id, answer: answer[index] })
    }
    return undefined
  },
}
