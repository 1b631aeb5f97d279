import { namedProfile, pinnedSession } from '../methods/profiles'
import type { Profile } from '../profile'
import { byTitle, listRow, newestPart, type StoredSession } from '../stored-sessions'
import { type Caller, isRecord, type Method, type Params, RpcError, without } from '../wire'
import { classic } from './classic'
import { type Kind, overriding } from './kind'
import { announceWithdrawal, openRequest, serverRequestMethods } from './server-requests'
import { refusingUnknownKeys } from './strict-params'

export const keepsItsTitle = ({ title, hidden }: StoredSession, next: string) =>
  hidden && title === 'Bot Chat' && next !== title

function botChat(profile: Profile) {
  const chat = byTitle(profile, 'Bot Chat')
  return chat ? { ...pinnedSession(profile, chat.id), root_title: chat.title } : null
}

/** One stale or missing revision refuses the whole `ui_meta` patch. The other parts still apply. */
async function compareAndSwap(inherited: Method, params: Params, caller: Caller) {
  const { ui_meta: patch, ui_meta_expected_revisions: expected } = params
  if (!isRecord(patch)) return inherited(params, caller)
  const { revisions } = namedProfile(caller.hermes, params.name)
  const keys = Object.keys(patch)
  const current = (key: string) => revisions[key] ?? 0
  const stale = expected ? keys.filter((key) => expected[key] !== current(key)) : []
  const writing = inherited(stale.length ? without(params, 'ui_meta') : params, caller)
  const ui_meta_revisions = Object.fromEntries(keys.map((key) => [key, current(key)]))
  const { ok, applied } = await writing
  if (!stale.length) return { ok, applied: { ...applied, ui_meta_revisions } }
  const conflicts = stale.map((key) => [key, { expected: expected[key] ?? null, actual: ui_meta_revisions[key] }])
  const refused = { ui_meta: false, ui_meta_conflicts: Object.fromEntries(conflicts), ui_meta_revisions }
  return { ok: false, applied: { ...applied, ...refused } }
}

const methods = overriding(without(classic.methods, 'clarify.respond', 'sudo.respond', 'secret.respond'), {
  'session.resume': (inherited, params, caller) => {
    const snapshot = inherited(params, caller)
    const open = caller.backend.asks.of(caller.backend.live(snapshot.session_id)).map(openRequest)
    return { ...without(snapshot, 'pending_clarify'), open_requests: open.length ? open : undefined }
  },

  // hermes_state_titles.py
  'session.title': (inherited, params, caller) => {
    if ('title' in params && keepsItsTitle(caller.backend.live(params.session_id).stored, params.title)) {
      throw new RpcError(4022, "This is the bot's canonical Bot Chat")
    }
    return inherited(params, caller)
  },

  'session.list': (inherited, params, caller) => {
    if (!params.title) return inherited(params, caller)
    const profile = caller.backend.profileOr(params.profile)
    const found = byTitle(profile, params.title)
    return { sessions: found ? [{ ...listRow(found), resolved_id: newestPart(profile, found).id }] : [] }
  },

  'profiles.list': (inherited, params, caller) => {
    const { hermes } = caller
    const result = inherited(params, caller)
    const profiles = result.profiles.map((row: Params) => ({
      ...row,
      ui_meta_revisions: hermes.profile(row.name).revisions,
      ...('last_session' in row && { canonical_session: botChat(hermes.profile(row.name)), worker_session: null }),
    }))
    return { ...result, profiles, install_id: hermes.installId }
  },

  'profiles.configure': compareAndSwap,
})

/**
 * Hermes from 0.21.3, at its earliest: a submit gives no row id and events no turn id. Written from upstream's
 * `tui_gateway/contracts/` and `methods_profiles.py`, never run against it.
 */
export const strict: Kind = {
  ...classic,
  name: 'strict',
  version: '0.21.3',
  traits: {
    ...classic.traits,
    orphans: 'interrupted',
    keepsProfilesApart: true,
    approvalsWait: true,
    locksUiMeta: true,
    laterCron: true,
    ticksEveryProfile: true,
  },
  methods: refusingUnknownKeys({ ...methods, ...serverRequestMethods }),
  announceAsk: announceWithdrawal,
}
