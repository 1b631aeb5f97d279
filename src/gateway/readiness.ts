import type { Connection } from './connection'
import type { Profile } from './profile'

/** Whether the profile is known to have no model. */
export function lacksModel(connection: Connection, { model, provider, latest }: Profile): boolean {
  const isListed = latest !== undefined && connection.detected.value?.listsModels === true
  return isListed && !model && !provider
}
