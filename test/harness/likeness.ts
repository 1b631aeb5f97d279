import { sameData } from '../../src/core/data'
import type { SimulatedHermes } from '../simulated/gateway'
import { checksum } from '../simulated/gateway/profile-commands'

const PROCESS_WIDE = ['terminal', 'approvals', 'command_allowlist', 'mcp_servers']

/**
 * The simulation has no shell, so this answers Muster's comparison from the simulated profiles.
 * The commands themselves are tested in a real shell, in test/gateway/likeness.test.ts.
 */
export function answerLikeness(hermes: SimulatedHermes) {
  hermes.shell = (command) => {
    const profile = hermes.profiles.get(/test -d profiles\/([\w-]+) /.exec(command)?.[1] ?? '')
    if (!profile) return { code: 1 }
    const launch = hermes.profile('default')
    const sum = checksum(JSON.stringify([launch.env, launch.config, profile.env, profile.config]))
    if (!command.includes('; awk ')) return { stdout: `${sum}\n`, code: 0 }
    const alike =
      sameData(profile.env, launch.env) &&
      PROCESS_WIDE.every((key) => sameData(profile.config[key], launch.config[key]))
    const sandboxed = (launch.config.terminal?.backend ?? 'local') !== 'local'
    const verdict = alike ? (sandboxed ? 'sandboxed' : 'alike') : 'different'
    return { stdout: `${sum}\n${verdict}\n${sum}\n`, code: 0 }
  }
}
