import { logFailure } from '../core/errors'
import { ifNotSet, quoted, runShell } from './cli'
import type { Connection } from './connection'
import { homeOfBackend } from './placement'

/** Each lets its holder speak as the original on a messaging service, and only one profile can listen with it. */
const TOKENS = ['TELEGRAM_BOT_TOKEN', 'DISCORD_BOT_TOKEN', 'SLACK_BOT_TOKEN', 'SLACK_APP_TOKEN']
/** The part of a persona that `/personality` keeps in config.yaml. */
const PERSONA = ['agent.system_prompt', 'display.personality']
const END = 'checked'

/**
 * Runs commands in the Hermes home. They are made of Muster's own words and profile names, which need no quoting.
 * Undefined on a gateway without a shell.
 */
async function inHome(connection: Connection, commands: (posix: boolean) => string[]): Promise<string[] | undefined> {
  const { profiles } = connection
  if (!(await connection.kind()).hasShell) return undefined
  // In a named profile's folder no file would be found, which would read as nothing to remove.
  const home = (await homeOfBackend(profiles.launch)).replace(/[\\/]profiles[\\/][\w-]+[\\/]?$/, '')
  const posix = home.startsWith('/')
  const steps = [...commands(posix), `echo ${END}`]
  const command = posix
    ? `cd ${quoted(home)} && { ${steps.join('; ')}; }`
    : `cd /d "${home}" && (${steps.map((step) => `(${step.replace(/(?<! )\//g, '\\')})`).join(' & ')})`
  const { stdout, stderr } = await runShell(profiles.launch, command)
  const lines = stdout.trim().split(/\s*\n/)
  if (lines.pop() !== END) throw new Error(stderr.trim() || 'Hermes could not look in its folder.')
  return lines
}

function pathOf(profile: string, file: string): string {
  if (!/^[\w-]+$/.test(profile)) throw new Error(`${profile} is not a profile name.`)
  return profile === 'default' ? file : `profiles/${profile}/${file}`
}

/** Takes the original's messaging tokens, and optionally its personality, off a clone. Only names leave the gateway. */
export async function dropInherited(connection: Connection, profile: string, persona: boolean): Promise<void> {
  const keys = persona ? [...TOKENS, ...PERSONA] : TOKENS
  // A run of the CLI is slow, so it is asked only about keys that are there. A shared gateway leaves tokens out itself.
  const found = await inHome(connection, (posix) =>
    keys.map((key) => {
      const [, setting] = key.split('.')
      const [pattern, file] = setting ? [`^  ${setting}: .[^']`, 'config.yaml'] : [`^[export ]*${key} *=.`, '.env']
      const path = pathOf(profile, file)
      return `${posix ? `grep -q "${pattern}" ${path}` : `findstr /r /c:"${pattern}" ${path} >nul`} && echo ${key}`
    }),
  )
  const { profiles } = connection
  for (const key of keys.filter((key) => (found ?? PERSONA).includes(key))) {
    await profiles.writing(profile, () => profiles.cli(profile, 'config', 'unset', key).catch(ifNotSet))
  }
}

/** Removes the two files that a clone is given. The CLI does the same, but takes most of a second to start. */
export async function eraseMemory(connection: Connection, profile: string): Promise<void> {
  const remove = `cd ${pathOf(profile, 'memories')} && rm -f MEMORY.md USER.md && echo erased`
  const said = await inHome(connection, (posix) => (posix ? [remove] : [])).catch(logFailure('Could not use the shell'))
  if (!said?.includes('erased')) await connection.profiles.cli(profile, 'memory', 'reset', '--yes')
}

/** Skills that the user made, installed or changed stay. */
export function dropBundledSkills({ profiles }: Connection, profile: string): Promise<unknown> {
  return profiles.cli(profile, 'skills', 'opt-out', '--remove', '--yes')
}

/** The gateway keeps 4,000 characters of a command's output. */
export const MAX_STAMPS = 30

/** For each profile, a text that changes when its picture does. Undefined where that cannot be had. */
export async function pictureStamps(connection: Connection, profiles: string[]): Promise<string[] | undefined> {
  const paths = profiles.map((profile) => pathOf(profile, 'assets/avatar.'))
  const files = paths.map((path) => `${path}*`).join(' ')
  const lines = await inHome(connection, (posix) => [
    posix ? `cksum ${files}` : `for %f in (${files}) do @echo %~zf %~tf %f`,
  ])
  return lines && paths.map((path) => lines.find((line) => line.replaceAll('\\', '/').includes(` ${path}`)) ?? '')
}

export function deleteWithCli({ profiles }: Connection, profile: string): Promise<unknown> {
  return profiles.cli('default', 'profile', 'delete', profile, '--yes')
}
