import { homeOf, setting } from '../profile'
import { lookInHome, mcpMethods } from '../profile-commands'
import { dangerIn } from '../turn/tools'
import { type Methods, RpcError } from '../wire'

export interface Pet {
  slug: string
  displayName: string
  /** The thumbnail, as a data URL. */
  dataUri: string
}

export interface Provider {
  slug: string
  name: string
  models: string[]
}

const NO_IMAGE_BACKEND = 'No image generation backend configured (run `hermes tools` to enable one).'

export const machineMethods = {
  ...mcpMethods,

  'model.options': (_, { hermes, backend }) => {
    const provider = setting(backend.profile, 'model.provider')
    const providers = hermes.providers.map((it) => ({
      ...it,
      is_current: it.slug === provider,
      total_models: it.models.length,
      authenticated: true,
      capabilities: {},
    }))
    return { providers, provider, model: setting(backend.profile, 'model.default') }
  },

  'config.get': ({ key }, { backend }) => {
    const home = homeOf(backend.name)
    if (key === 'profile') return { home, display: home.replace('/home/user', '~') }
    if (key === 'full') return { config: backend.profile.config }
    throw new RpcError(4002, `unknown config key: ${key}`)
  },

  'shell.exec': async ({ command }, caller) => {
    if (!command) throw new RpcError(4004, 'empty command')
    const danger = dangerIn(command)
    if (danger) throw new RpcError(4005, `blocked: ${danger}. Use the agent for dangerous commands.`)
    const result = lookInHome(caller.hermes, command) ?? (await caller.hermes.shell(command, caller))
    const { stdout = '', stderr = '', code = 0 }: Awaited<ReturnType<typeof caller.hermes.shell>> = result
    return { stdout: stdout.slice(-4000), stderr: stderr.slice(-2000), code }
  },

  'image.generate': async ({ probe, prompt }, { hermes: { imageBackend } }) => {
    if (probe) return { available: Boolean(imageBackend) }
    if (!prompt) throw new RpcError(4071, 'prompt required')
    if (!imageBackend) return { available: false, success: false, error: NO_IMAGE_BACKEND }
    try {
      const image_data = await imageBackend(prompt)
      return { available: true, success: true, image: `${homeOf('default')}/cache/images/generated.png`, image_data }
    } catch (error) {
      return { available: true, success: false, error: (error as Error).message }
    }
  },

  'pet.gallery': (params, { hermes, backend }) => {
    const active = setting(backend.profileOr(params.profile), 'display.pet.slug') ?? ''
    const installed = { installed: true, spritesheetUrl: '', generated: false }
    const pets = hermes.pets.map(({ slug, displayName }) => ({ slug, displayName, ...installed }))
    return { enabled: Boolean(active), active, pets }
  },

  'pet.thumb': ({ slug }, { hermes }) => {
    if (!slug) throw new RpcError(4004, 'missing slug')
    const pet = hermes.pets.find((it) => it.slug === slug)
    return { ok: Boolean(pet), slug, dataUri: pet?.dataUri }
  },

  'pet.select': ({ slug, profile: name }, { hermes, backend }) => {
    const pet = hermes.pets.find((it) => it.slug === slug)
    if (!pet) throw new RpcError(5031, `could not adopt '${slug}': could not fetch petdex manifest`)
    const { displayName } = pet
    const profile = backend.profileOr(name)
    profile.config.display = { ...profile.config.display, pet: { enabled: true, slug } }
    if (profile === backend.profile) {
      backend.after(2000, () => backend.broadcast('pet.changed', { enabled: true, slug, displayName }))
    }
    return { ok: true, slug, displayName }
  },

  'usage.bars': () => ({ ok: true, available: false }),
} satisfies Methods
