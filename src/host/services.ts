import type { Clock } from '../core/clock'
import type { Lifetime } from '../core/lifetime'
import type { Windows } from '../core/windows'
import type { Connections } from '../gateway/connections'
import type { Database } from '../storage/database'
import type { Overlays } from '../ui/overlays'
import type { Desktop } from './desktop'

/** What every feature is given. */
export interface Services {
  /** Ends when the plugin is unloaded. */
  lifetime: Lifetime
  clock: Clock
  /** Lower-case letters and digits only, so that an id is safe in a title, a prompt and a key. */
  newId(): string
  database: Database
  windows: Windows
  desktop: Desktop
  connections: Connections
  overlays: Overlays
}
