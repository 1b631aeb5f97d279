import { changeSetting, homeOf, setting } from '../../profile'
import { dangerIn } from '../../turn/tools'
import { type Methods, type Params, RpcError, without } from '../../wire'
import { classic } from '../classic'
import { type Kind, overriding } from '../kind'
import { strict } from '../strict'
import { admissionMethods, recover } from './admissions'
import { sessionEvent } from './events'
import { epochOf, onAttached, onSession, owned, refusal } from './owner'
import { announceAsk, promptMethods } from './prompts'
import { sessionMethods } from './sessions'

const UNOWNED = ['session.close', 'session.delete', 'session.set_hidden', 'approval.received']

/** The old session handlers still answer these, and know none of the owner's sessions. */
const strayed = () => {
  throw new RpcError(4001, 'session not found')
}

const ownerMethods = {
  'runtime.describe': (params, { hermes, backend }) => {
    if (Object.keys(params).length) throw refusal('invalid_params', { fields: Object.keys(params) })
    const capabilities = ['durable-admission-v1', 'event-replay-v1', 'clarify-batch-v1']
    const identity = { instance_id: hermes.installId, profile_id: homeOf(backend.name) }
    return { ...identity, authority_epoch: epochOf(backend), capabilities }
  },

  // The answering profile comes first, and only its row is whole.
  'profiles.list': owned('include_sessions', (params, profile, caller) => {
    const result = strict.methods['profiles.list']!(params, caller)
    const own = result.profiles.find(({ name }: Params) => name === profile.name)
    const others = result.profiles.filter((row: Params) => row !== own)
    const blanked = others.map((row: Params) => ({ ...row, model: '', provider: '', skill_count: 0 }))
    return { ...result, profiles: [own, ...blanked] }
  }),

  // It only stages the image: the submit has to name it.
  'image.attach_bytes': onAttached('content_base64 data filename ext', (params, session, caller) => {
    const { path, name } = classic.methods['image.attach_bytes']!(params, caller)
    session.images = []
    if (!/\.(png|jpe?g|gif|webp)$/.test(name)) throw refusal('invalid_params')
    return { attached: true, path, name, mime: `image/${name.split('.').at(-1).replace('jpg', 'jpeg')}` }
  }),

  'file.attach': onAttached('data_url name path', (params, _, caller) =>
    classic.methods['file.attach']!(params, caller),
  ),
  'pdf.attach': strayed,
  'image.attach': strayed,
  'image.detach': strayed,

  'shell.exec': onSession('command', (params, session, caller) => {
    if (dangerIn(params.command ?? '')) throw refusal('dangerous_command')
    if (session.info.terminal_backend !== 'local') throw refusal('unsupported_terminal_backend')
    return classic.methods['shell.exec']!(params, caller)
  }),

  'config.get': owned('key', ({ key }, { name, config: { display, approvals, voice } }) => {
    if (key === 'profile') return { home: homeOf(name) }
    if (key === 'full') return { config: { display, approvals, voice } }
    throw refusal('invalid_params', { field: 'key' })
  }),
} satisfies Methods

const fallback = overriding(without(strict.methods, ...UNOWNED), {
  // Here `enabled_toolsets` is enforced, and an empty list brings back the defaults.
  'profiles.configure': async (inherited, params, caller) => {
    const result = await inherited(params, caller)
    const profile = result.applied.toolsets && caller.backend.profileOr(params.name)
    if (profile) changeSetting(profile, 'platform_toolsets.cli', setting(profile, 'tools.enabled_toolsets'))
    return result
  },
})

/**
 * Hermes from 0.22, as a plugin sees it through Desktop's translation. One gateway owns every profile's sessions; what
 * it does not own falls back to the strict handlers. Written from upstream's `gateway/session_*.py`, never run against it.
 */
export const shared: Kind = {
  name: 'shared',
  version: '0.22.1',
  traits: { ...strict.traits, orphans: 'kept', manyViewers: true, oneId: true, oneBackend: true },
  methods: { ...fallback, ...ownerMethods, ...sessionMethods, ...admissionMethods, ...promptMethods },
  unknownMethodData: { reason: 'unknown_method' },
  shapeEvent: (event) =>
    event.type === 'gateway.ready' ? { ...event, payload: { ...event.payload, session_authority: true } } : event,
  sessionEvent,
  announceAsk,
  recover,
}
