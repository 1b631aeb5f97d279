import { sleep } from '../clock'
import type { SimulatedHermes } from '../hermes'
import { activeToolsets, changeSetting, homeOf, type Profile, setting, TOOLSETS } from '../profile'
import { createProfile } from '../profile-creation'
import { byId, listed, newestPart, summary } from '../stored-sessions'
import { isRecord, type Methods, type Params, RpcError } from '../wire'

const UI_META_CAP = 65_536

export function namedProfile(hermes: SimulatedHermes, name?: string): Profile {
  if (!name) throw new RpcError(4063, 'name required')
  const profile = hermes.profiles.get(name.toLowerCase())
  if (!profile) throw new RpcError(4064, `profile '${name}' not found`)
  return profile
}

/** The length that Python's `json.dumps` gives: a space after each separator, and six for a non-ASCII unit. */
function pythonLength(value: unknown): number {
  const joined = (parts: number[]) => parts.reduce((sum, part) => sum + part + 2, parts.length ? 0 : 2)
  if (Array.isArray(value)) return joined(value.map(pythonLength))
  if (isRecord(value)) return joined(Object.entries(value).map(([k, v]) => pythonLength(k) + 2 + pythonLength(v)))
  return JSON.stringify(value).replace(/[\u007f-\uffff]/g, '\\u0000').length
}

async function writeUiMeta(hermes: SimulatedHermes, profile: Profile, patch: Params) {
  if (pythonLength(patch) > UI_META_CAP) return false
  const merged = { ...profile.ui_meta, ...patch }
  // With no lock between the read and the write, overlapping calls lose each other's keys.
  if (!hermes.kind.traits.locksUiMeta) await sleep(1)
  profile.ui_meta = Object.fromEntries(Object.entries(merged).filter(([, value]) => value !== null))
  for (const key of Object.keys(patch)) profile.revisions[key] = (profile.revisions[key] ?? 0) + 1
  return true
}

function pinModel(profile: Profile, { model, provider }: Params) {
  if (!model || !provider) return false
  profile.config.model = { ...profile.config.model, provider, default: model }
  return true
}

/** Applies every part but `ui_meta`, and names those applied. */
function applyParts(profile: Profile, params: Params): Record<string, boolean> {
  const applied: Record<string, boolean> = {}
  for (const key of ['soul', 'description'] as const) {
    if (typeof params[key] !== 'string') continue
    profile[key] = params[key]
    applied[key] = true
  }
  if (pinModel(profile, params)) applied.model = true
  if (Array.isArray(params.disabled_skills)) {
    changeSetting(profile, 'skills.disabled', params.disabled_skills)
    applied.skills = true
  }
  if (Array.isArray(params.enabled_toolsets)) {
    const pinned = params.enabled_toolsets.length ? params.enabled_toolsets : undefined
    changeSetting(profile, 'tools.enabled_toolsets', pinned)
    applied.toolsets = true
  }
  if (Array.isArray(params.enabled_mcp_servers)) {
    for (const [name, server] of Object.entries<Params>(profile.config.mcp_servers ?? {})) {
      server.disabled = !params.enabled_mcp_servers.includes(name)
    }
    applied.mcp_servers = true
  }
  return applied
}

export function pinnedSession(profile: Profile, id: string) {
  const pinned = byId(profile, id)
  if (!pinned || pinned.source === 'tool') return null
  const newest = newestPart(profile, pinned)
  return { ...summary(newest), id, resolved_id: newest.id }
}

function row(profile: Profile, params: Params) {
  const withSessions = params.include_sessions ?? true
  const latest = withSessions && listed(profile, false)[0]
  const pin = withSessions && params.preferred_session_ids?.[profile.name]
  return {
    name: profile.name,
    path: homeOf(profile.name),
    is_default: profile.name === 'default',
    model: setting(profile, 'model.default') ?? null,
    provider: setting(profile, 'model.provider') ?? null,
    description: profile.description,
    display_name: '',
    skill_count: profile.skills.length,
    has_avatar: Boolean(profile.avatar),
    ui_meta: Object.keys(profile.ui_meta).length ? profile.ui_meta : undefined,
    ...(withSessions && { last_session: latest ? summary(latest) : null }),
    ...(pin && { preferred_session: pinnedSession(profile, pin) }),
  }
}

export const profileMethods = {
  'profiles.list': (params, { hermes }) => ({
    profiles: hermes.sortedProfiles().map((profile) => row(profile, params)),
    bot_mode_protocol: true,
  }),

  'profiles.create': (params, { hermes, backend }) => {
    if (!String(params.name ?? '').trim()) throw new RpcError(4061, 'name required')
    const launch = backend.profile
    const profile = createProfile(hermes, launch, params)
    const mirror = params.mirror_credentials ?? true
    const env = mirror && !Object.keys(profile.env).length
    if (env) profile.env = { ...launch.env }
    if (params.soul) profile.soul = params.soul
    const model_set = pinModel(profile, params)
    const inherited = { model: setting(launch, 'model.default'), provider: setting(launch, 'model.provider') }
    const model_inherited = mirror && !profile.config.model && pinModel(profile, inherited)
    const mirrored = { env, auth: params.share_auth ? 'shared' : false, model_inherited, voice: mirror }
    const path = homeOf(profile.name)
    return { ok: true, name: params.name, path, soul_written: Boolean(params.soul), model_set, mirrored }
  },

  'profiles.describe': (params, { hermes }) => {
    const profile = namedProfile(hermes, params.name)
    const disabled: string[] = setting(profile, 'skills.disabled') ?? []
    const pinned: string[] | undefined = setting(profile, 'tools.enabled_toolsets')
    return {
      name: profile.name,
      description: profile.description,
      soul: profile.soul,
      model: { provider: setting(profile, 'model.provider') ?? '', default: setting(profile, 'model.default') ?? '' },
      skills: profile.skills.map(({ name }) => ({ name, enabled: !disabled.includes(name) })),
      toolsets: Object.entries(TOOLSETS).map(([name, tools]) => ({
        name,
        label: name.replace('_', ' ').replace(/^./, (first) => first.toUpperCase()),
        description: tools.join(', '),
        tool_count: tools.length,
        enabled: (pinned ?? activeToolsets(profile)).includes(name),
      })),
      toolsets_pinned: Boolean(pinned),
      mcp_servers: Object.entries<Params>(profile.config.mcp_servers ?? {}).map(([name, server]) => ({
        name,
        enabled: !server.disabled,
        transport: server.url ? 'http' : 'stdio',
      })),
    }
  },

  'profiles.configure': async (params, { hermes }) => {
    const profile = namedProfile(hermes, params.name)
    const applied = applyParts(profile, params)
    if (isRecord(params.ui_meta)) applied.ui_meta = await writeUiMeta(hermes, profile, params.ui_meta)
    return { ok: Object.values(applied).every(Boolean), applied }
  },
} satisfies Methods
