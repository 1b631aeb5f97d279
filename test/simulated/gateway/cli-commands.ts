import { cronCommands } from './cron/cli'
import type { CliCommand } from './methods/cli'
import { changeSetting, homeOf, setting, TOOLSETS } from './profile'
import { profileCommands } from './profile-commands'
import { createProfile } from './profile-creation'

const failed = (message: string) => ({ code: 1, output: `Error: ${message}` })

/** The value that follows `flag`. */
export const option = (args: string[], flag: string) => (args.includes(flag) ? args[args.indexOf(flag) + 1] : undefined)

const columns = (name: string, model: string, gateway: string, alias: string, distribution: string) =>
  `${name.padEnd(17)} ${model.padEnd(28)} ${gateway.padEnd(12)} ${alias.padEnd(12)} ${distribution}`

const listProfiles: CliCommand = (_, { hermes, profile: active }) => {
  const rule = [15, 27, 11, 11, 20].map((width) => '─'.repeat(width)).join('    ')
  const rows = hermes.sortedProfiles().map((profile) => {
    const { name } = profile
    const model = (setting(profile, 'model.default') ?? '—').slice(0, 26)
    return columns(`${profile === active ? ' ◆' : '  '}${name}`, model, 'stopped', name === 'default' ? '—' : name, '—')
  })
  return [columns(' Profile', 'Model', 'Gateway', 'Alias', 'Distribution'), ` ${rule}`, ...rows].join('\n')
}

const switchToolsets =
  (on: boolean): CliCommand =>
  (words, { profile }) => {
    const key = `platform_toolsets.${option(words, '--platform') ?? 'cli'}`
    const args = words.slice(words.indexOf('--') + 1)
    const known = args.filter((name) => name in TOOLSETS)
    const others = ((setting(profile, key) as string[]) ?? Object.keys(TOOLSETS)).filter(
      (name) => !known.includes(name),
    )
    changeSetting(profile, key, on ? [...others, ...known] : others)
    const unknown = args.filter((name) => !known.includes(name)).map((name) => `✗ Unknown toolset '${name}'`)
    return [...unknown, known.length ? `✓ ${on ? 'Enabled' : 'Disabled'}: ${known.join(', ')}` : ''].join('\n')
  }

/** By their first one or two words. */
export const standardCommands: Record<string, CliCommand> = {
  ...profileCommands,
  '--version': (_, { hermes }) => `Hermes Agent v${hermes.kind.version}`,
  'profile list': listProfiles,

  'profile create': ([name = '', ...args], { hermes, profile }) => {
    try {
      const created = createProfile(hermes, profile, {
        name,
        clone_from: option(args, '--clone-from') ?? (args.includes('--clone') ? profile.name : undefined),
        clone_all: args.includes('--clone-all'),
        no_skills: args.includes('--no-skills'),
        description: option(args, '--description'),
      })
      return `Profile '${created.name}' created at ${homeOf(created.name)}`
    } catch (error) {
      return failed((error as Error).message)
    }
  },

  'profile delete': (args, { hermes }) => {
    const name = args.find((word) => !word.startsWith('-')) ?? ''
    if (name === 'default') return failed('Cannot delete the default profile (~/.hermes).')
    if (!hermes.profiles.has(name)) return failed(`Profile '${name}' does not exist.`)
    // With no terminal to confirm on, it gives up and still exits 0.
    if (!args.includes('--yes') && !args.includes('-y')) return 'Cancelled.'
    hermes.deleteProfile(name)
    return `Profile '${name}' deleted.`
  },

  'tools enable': switchToolsets(true),
  'tools disable': switchToolsets(false),

  'config set': ([key, value], { profile }) => {
    if (!key || value === undefined) return { code: 1, output: 'Usage: hermes config set <key> <value>' }
    if (/^[A-Z0-9_]+_(API_KEY|TOKEN)$/.test(key)) profile.env[key] = value
    else changeSetting(profile, key, /^(true|false|0|[1-9]\d*)$/.test(value) ? JSON.parse(value) : value)
    return `✓ Set ${key}`
  },

  ...cronCommands,
}
