import { runCli } from '../cli'
import { bareProfile } from '../profile'
import { classic } from './classic'
import type { Kind } from './kind'

/** Hermes without `profiles.*`. A backend there knows only its own profile's sessions and secrets. */
export const older: Kind = {
  ...classic,
  name: 'older',
  can: { profiles: false },
  sharesWhenAlike: false,
  listsAnyProfile: false,
  scopesCron: false,
  teachesMessaging: 'no',
  listsModels: false,
  ignoresToolsetPin: false,

  peekRequests: async (_, known) => known,

  async listProfiles(transport) {
    const names = (await transport.profileNames()) ?? namesIn(await runCli(transport.main, ['profile', 'list']))
    return names.map(bareProfile)
  },
}

/** `hermes profile list` prints a table: a heading, a rule, then one profile a line, the active one marked. */
function namesIn(table: string): string[] {
  const rows = table.split(/^\s*─.*$/m)[1] ?? ''
  const names = [...rows.matchAll(/^[ ◆]+([a-z0-9][a-z0-9_-]*) /gm)].flatMap((match) => match[1] ?? [])
  if (!names.includes('default')) throw new Error('Hermes listed its profiles in a form that Muster does not know.')
  return names
}
