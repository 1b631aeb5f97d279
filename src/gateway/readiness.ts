import type { Connection } from './connection'
import type { Profile } from './profile'

/**
 * Whether the profile is known to have no model. Older gateways leave it out of their lists, and so do shared ones:
 * gateway/session_group_controls.py.
 */
export function lacksModel(connection: Connection, { model, provider, latest }: Profile): boolean {
  const kind = connection.detected.value?.name
  const isListed = latest !== undefined && (kind === 'classic' || kind === 'strict')
  return isListed && !model && !provider
}
