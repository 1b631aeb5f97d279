import { customAlphabet } from 'nanoid'
import { installBots } from './bots/install'
import { createClock } from './core/clock'
import { Lifetime } from './core/lifetime'
import { createWindows } from './core/windows'
import { installDiagnostics } from './diagnostics/install'
import { Connections } from './gateway/connections'
import { installHandoffs } from './handoffs/install'
import { Desktop } from './host/desktop'
import type { PluginContext, Sdk } from './host/sdk'
import type { Services } from './host/services'
import { installInbox } from './inbox/install'
import { installRooms } from './rooms/install'
import { installRoutines } from './routines/install'
import { installSearch } from './search/install'
import { Database } from './storage/database'
import { installTeams } from './teams/install'
import { createOverlays } from './ui/overlays'
import { installUsage } from './usage/install'

/** What a test may supply in place of the browser's own. */
export type Platform = Partial<Pick<Services, 'database' | 'newId'>> & {
  locks?: LockManager
  channel?: BroadcastChannel
}

/** Wires Muster together. Everything that it starts ends with the plugin. */
export function startMuster(sdk: Sdk, context: PluginContext, platform: Platform = {}) {
  const lifetime = new Lifetime()
  context.onDispose?.(lifetime.dispose)
  const clock = lifetime.own(createClock())
  const database = lifetime.own(platform.database ?? new Database())
  const windows = lifetime.own(
    createWindows(platform.locks ?? navigator.locks, platform.channel ?? new BroadcastChannel('muster')),
  )
  const overlays = lifetime.own(createOverlays())
  const desktop = lifetime.own(new Desktop(sdk, context, clock))
  const connections = lifetime.own(new Connections(desktop.registry.transports, clock, windows))
  const newId = platform.newId ?? customAlphabet('0123456789abcdefghijklmnopqrstuvwxyz', 12)
  const services: Services = { lifetime, clock, newId, database, windows, overlays, desktop, connections }

  const bots = installBots(services)
  const inbox = installInbox(bots)
  const { rooms, tabs } = installRooms(bots, inbox)
  const routines = installRoutines(bots, inbox, rooms)
  const handoffs = installHandoffs(bots, inbox)
  const teams = installTeams(bots, inbox, rooms, tabs, routines)
  const search = installSearch(bots, rooms, tabs, routines)
  const usage = installUsage(bots, rooms, routines)
  installDiagnostics(bots)
  return { services, bots, inbox, rooms, tabs, routines, handoffs, teams, search, usage }
}
