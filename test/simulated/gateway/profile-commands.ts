import type { SimulatedHermes } from './hermes'
import type { CliCommand } from './methods/cli'
import { activeToolsets, changeSetting, type Profile, setting, stockSkills, TOOLSETS } from './profile'
import type { Methods, Params } from './wire'

const notSet = (key: string) => ({ code: 1, output: `Config key not set: ${key}` })

export const profileCommands: Record<string, CliCommand> = {
  'memory reset': (_, { profile }) => {
    profile.memory = ''
    return 'Memory reset complete.'
  },

  'skills opt-out': (args, { profile }) => {
    const bundled = args.includes('--remove') ? stockSkills().map(({ name }) => name) : []
    profile.skills = profile.skills.filter(({ name }) => !bundled.includes(name))
    return 'Opted out of bundled skills.'
  },

  'tools list': (_, { profile }) => {
    const state = (name: string) => (activeToolsets(profile).includes(name) ? '✓ enabled' : '✗ disabled')
    return [
      'Built-in toolsets (cli):',
      ...Object.keys(TOOLSETS).map((name) => `  ${state(name)}  ${name}  ${name}`),
    ].join('\n')
  },

  'config get': ([key = ''], { profile }) => JSON.stringify(setting(profile, key)) ?? notSet(key),

  'config unset': ([key = ''], { profile }) => {
    if (key in profile.env) delete profile.env[key]
    else if (setting(profile, key) === undefined) return notSet(key)
    else changeSetting(profile, key, undefined)
    return `✓ Unset ${key}`
  },
}

export const mcpMethods = {
  // Sessions go by `enabled`. The `disabled` that `profiles.configure` writes has no say.
  'mcp.servers.list': (params, { backend }) => ({
    servers: Object.entries<Params>(backend.profileOr(params.profile).config.mcp_servers ?? {}).map(
      ([name, server]) => ({ name, enabled: server.enabled !== false }),
    ),
  }),
} satisfies Methods

export const checksum = (text: string) => [...text].reduce((sum, char) => (sum * 31 + char.charCodeAt(0)) >>> 0, 0)

/** The simulation has no shell, so this answers the commands of src/gateway/profile-files.ts from its profiles. */
export function lookInHome(hermes: SimulatedHermes, command: string) {
  if (!command.endsWith('echo checked; }')) return undefined
  const profileAt = (name?: string): Profile | undefined => hermes.profiles.get(name ?? 'default')
  const forgetting = hermes.profiles.get(/cd profiles\/([\w-]+)\/memories && rm /.exec(command)?.[1] ?? '')
  if (forgetting) {
    forgetting.memory = ''
    return { stdout: 'erased\nchecked\n' }
  }
  const keys = [...command.matchAll(/profiles\/([\w-]+)\/\S+ && echo ([\w.]+)/g)].flatMap(([, name, key = '']) => {
    const profile = profileAt(name)
    return profile && (profile.env[key] || setting(profile, key)) ? [key] : []
  })
  const stamps = [...command.matchAll(/(?:profiles\/([\w-]+)\/)?assets\/avatar\./g)].flatMap(([path, name]) => {
    const avatar = profileAt(name)?.avatar
    return avatar ? [`${checksum(avatar.base64)} ${avatar.base64.length} ${path}png`] : []
  })
  return { stdout: `${[...keys, ...stamps, 'checked'].join('\n')}\n` }
}
