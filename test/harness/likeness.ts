import { sameData } from '../../src/core/data'
import type { SimulatedHermes } from '../simulated/gateway'

const PROCESS_WIDE = ['terminal', 'approvals', 'command_allowlist', 'mcp_servers']

/**
 * The simulation has no shell, so this answers Muster's one shell command from the simulated profiles.
 * The command itself is tested in a real shell, in test/gateway/likeness.test.ts.
 */
export function answerLikeness(hermes: SimulatedHermes) {
  hermes.shell = (command) => {
    const profile = hermes.profiles.get(/\/profiles\/([\w-]+)'$/.exec(command)?.[1] ?? '')
    if (!profile) return { code: 1 }
    const launch = hermes.profile('default')
    const alike =
      sameData(profile.env, launch.env) &&
      PROCESS_WIDE.every((key) => sameData(profile.config[key], launch.config[key]))
    const sandboxed = (launch.config.terminal?.backend ?? 'local') !== 'local'
    return { stdout: `${alike ? (sandboxed ? 'sandboxed' : 'alike') : 'different'}\n`, code: 0 }
  }
}
