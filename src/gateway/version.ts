import { runCli } from './cli'
import type { Socket } from './transport'

/** No RPC gives the version on every kind of gateway. This starts a process, so it is asked only for diagnostics. */
export async function readVersion(socket: Socket): Promise<string> {
  const version = /\bv?(\d+\.\d+\.\d+[\w.+-]*)/.exec(await runCli(socket, ['--version']))?.[1]
  if (!version) throw new Error('Hermes did not give its version.')
  return version
}
