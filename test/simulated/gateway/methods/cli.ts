import { until } from '../clock'
import type { Profile } from '../profile'
import { type Caller, type Methods, RpcError } from '../wire'

export interface CliContext extends Caller {
  /** The profile named by `-p`, else the backend's. */
  profile: Profile
  /** Aborts when the call's `timeout` kills the command. */
  signal: AbortSignal
}

type CliResult = string | { code: number; output: string }

/** Gets the words after its own name. A bare string is the output of a success. */
export type CliCommand = (args: string[], context: CliContext) => CliResult | Promise<CliResult>

const INTERACTIVE = /^(|setup.*|gateway.*|config edit|sessions browse)$/

function run(argv: string[], caller: Caller, signal: AbortSignal) {
  const { hermes, backend } = caller
  const scoped = argv[0] === '-p' || argv[0] === '--profile'
  const words = scoped ? argv.slice(2) : argv
  const profile = scoped ? hermes.profiles.get(argv[1] ?? '') : backend.profile
  if (!profile) return { code: 1, output: `Error: Profile '${argv[1]}' does not exist.` }
  for (const length of [2, 1]) {
    const command = hermes.cli[words.slice(0, length).join(' ')]
    if (command) return command(words.slice(length), { ...caller, profile, signal })
  }
  return { code: 2, output: `usage: hermes [-h] ...\nhermes: error: invalid choice: '${words.join(' ')}'` }
}

export const cliMethods = {
  'cli.exec': async ({ argv = [], timeout = 240 }, caller) => {
    if (!Array.isArray(argv) || argv.some((word) => typeof word !== 'string')) {
      throw new RpcError(4003, 'argv must be list[str]')
    }
    if (INTERACTIVE.test(argv.slice(0, 2).join(' '))) {
      return { blocked: true, hint: 'this command is interactive', code: -1, output: '' }
    }
    const deadline = new AbortController()
    const expire = () => deadline.abort(new RpcError(5016, 'cli.exec: timeout'))
    const cancel = caller.backend.after(Math.min(timeout, 600) * 1000, expire)
    try {
      const result = await until(run(argv, caller, deadline.signal), deadline.signal)
      const { code, output } = typeof result === 'string' ? { code: 0, output: result } : result
      return { blocked: false, code, output: (output.trim() || '(no output)').slice(0, 48_000) }
    } finally {
      cancel()
    }
  },
} satisfies Methods
