import type { Backend } from '../../backend'
import { LiveSession } from '../../live-session'
import { type Profile, setting } from '../../profile'
import { byId, type StoredSession } from '../../stored-sessions'
import { type Caller, type Method, type Params, RpcError } from '../../wire'
import { keysOutside } from '../strict-params'

export const refusal = (reason: string, more?: object) => new RpcError(4001, reason, { reason, ...more })

/** Such a profile runs a gateway of its own, and is reached only by its own socket. */
export const standsAlone = (profile?: Profile) => Boolean(profile && setting(profile, 'gateway.standalone'))

/** Goes up with each start of the gateway. */
export const epochOf = (backend: Backend) => backend.hermes.started.length

export const load = (backend: Backend, profile: Profile, stored: StoredSession) =>
  backend.liveFor(stored.id) ?? new LiveSession(backend, profile, stored)

/** A method of the session owner: it takes only `keys` and `profile`, and works in that profile's store. */
export const owned =
  (keys: string, handler: (params: Params, profile: Profile, caller: Caller) => unknown): Method =>
  (params, caller) => {
    const fields = keysOutside(params, `${keys} profile`)
    if (fields.length) throw refusal('invalid_params', { fields })
    const bound = caller.socket.profile
    const profile = caller.hermes.profiles.get(params.profile ?? bound)
    const hostScoped = bound === 'default' && !standsAlone(profile)
    if (!profile || (!hostScoped && bound !== profile.name)) throw refusal('profile_mismatch')
    return handler(params, profile, caller)
  }

type SessionHandler = (params: Params, session: LiveSession, caller: Caller) => unknown

export const onSession = (keys: string, handler: SessionHandler) =>
  owned(`session_id ${keys}`, (params, profile, caller) => {
    if (typeof params.session_id !== 'string') throw refusal('invalid_params', { fields: ['session_id'] })
    const stored = byId(profile, params.session_id)
    if (!stored) throw refusal('not_found')
    return handler(params, load(caller.backend, profile, stored), caller)
  })

/** Only for a socket that has created, resumed or prompted the session. */
export const onAttached = (keys: string, handler: SessionHandler) =>
  onSession(keys, (params, session, caller) => {
    if (!session.viewers.has(caller.socket)) throw refusal('permission_denied')
    return handler(params, session, caller)
  })
