import type { Bots } from '../bots/bots'
import type { Machine } from '../bots/machine'
import { logFailure } from '../core/errors'
import { readVersion } from '../gateway/version'

const yesNo = (value: unknown): string => (value ? 'yes' : 'no')

/**
 * What a bug report needs. It is built from counts and flags alone: names, addresses, paths and error texts could all
 * carry something private.
 */
export function describeDesktop({ services: { desktop } }: Bots): string {
  return [
    `Muster ${MUSTER_VERSION}`,
    `Bundled Bot Mode on: ${yesNo(desktop.botModeOn.value)}`,
    `SDK: ${desktop.sdkMembers().join(' ')}`,
  ].join('\n')
}

export function describeMachine({ connection, profiles, state }: Machine, place: number, version?: string): string {
  const kind = connection.detected.value
  const rows = profiles.value ?? []
  const facts = {
    Hermes: version ?? 'unknown',
    State: state.value.is,
    Protocol: kind?.name ?? 'not detected',
    Bots: rows.length,
    'Edits profiles': kind ? yesNo(kind.can.profiles) : 'unknown',
    'Keeps profiles apart in one process': kind ? yesNo(kind.keepsProfilesApart) : 'unknown',
    'Compare-and-swap': yesNo(rows.some((row) => row.revisions)),
    'Bot Chat by title': yesNo(rows.some((row) => row.chatByTitle)),
    'Lasting socket': yesNo(connection.transport.main.steady()),
    'Turns running': connection.turns.size,
  }
  return [`Connection ${place}`, ...Object.entries(facts).map(([name, value]) => `  ${name}: ${value}`)].join('\n')
}

/** A machine that is offline or has not been dialled is left alone. */
export async function versionOf({ connection, state }: Machine): Promise<string | undefined> {
  if (['offline', 'dormant'].includes(state.peek().is)) return undefined
  return readVersion(connection.transport.main).catch(logFailure('Could not read the version of Hermes'))
}
