import { refusalOf, UNKNOWN_METHOD } from '../rpc'
import type { Params, Socket } from '../transport'
import { classic } from './classic'
import type { Kind } from './kind'
import { older } from './older'
import { shared } from './shared'
import { strict } from './strict'

const UNKNOWN_PARAMETER = 4000

/**
 * Tells the kind by behaviour, never by version, so a gateway newer than Muster counts as the newest kind known.
 * Upstream: tui_gateway/contracts/{canonical,registry}.py. Where Desktop adds `profile`, the first probe is refused.
 */
export async function detectKind(socket: Socket): Promise<Kind> {
  const probe = (method: string, params: Params): Promise<number | undefined> =>
    socket.request(method, params).then(
      () => undefined,
      (error: unknown) => {
        const refusal = refusalOf(error)
        if (!refusal) throw error
        return refusal.code
      },
    )
  const [runtime, profiles] = await Promise.all([
    probe('runtime.describe', {}),
    // The cheapest of `profiles.*`, with a parameter that no gateway knows.
    probe('profiles.get_asset', { name: 'default', asset: 'muster-probe', muster_probe: true }),
  ])
  if (runtime !== UNKNOWN_METHOD) return shared
  if (profiles === UNKNOWN_METHOD) return older
  return profiles === UNKNOWN_PARAMETER ? strict : classic
}
