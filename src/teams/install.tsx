import { computed } from '@preact/signals'
import { splitBotId } from '../bots/bot'
import type { Bots } from '../bots/bots'
import { logFailure } from '../core/errors'
import type { Inbox } from '../inbox/inbox'
import type { Rooms } from '../rooms/rooms'
import type { RoomTabs } from '../rooms/view/tabs'
import type { Routines } from '../routines/routines'
import type { MenuItem } from '../ui/overlays'
import { importFile, showExport } from './files/team-dialogs'
import { STARTERS, Starters, showStarter } from './starters'
import { Templates } from './templates'
import { Runs } from './workflows/runs'
import { Schedules } from './workflows/schedules'
import { StageRow } from './workflows/stage-row'
import { itemOf } from './workflows/standing'
import { workflowMenu } from './workflows/workflow-dialogs'
import './teams.css'

export function installTeams(bots: Bots, inbox: Inbox, rooms: Rooms, tabs: RoomTabs, routines: Routines) {
  const { connections, desktop, lifetime } = bots.services
  const runs = new Runs(rooms)
  const schedules = new Schedules(rooms, runs, inbox)
  const templates = new Templates(bots)
  const models = { rooms, routines, tabs, runs, schedules, templates }

  /** Why no machine can take a team. */
  const cannotImport = (): string | undefined => {
    const reasons = connections.all.value.map((connection) => connection.lacks('profiles'))
    return reasons.every(Boolean) ? reasons[0] : undefined
  }
  const cannotStart = (): string | undefined => cannotImport() ?? desktop.lacksRooms
  const exporting = (label: string, name: string, members: string[]): MenuItem => {
    const reasons = members.map((id) => connections.find(splitBotId(id).connectionId)?.lacks('profiles'))
    const disabled = members.length > 0 ? reasons.find(Boolean) : 'There are no bots here.'
    return { label, icon: 'export', disabled, run: () => showExport(models, name, members) }
  }

  bots.extend({
    Welcome: () => <Starters models={models} lacks={cannotStart()} />,
    botMenu: (bot) => [
      {
        label: 'Save as template…',
        icon: 'save',
        disabled: bots.roster.connectionOf(bot).lacks('profiles'),
        run: () => templates.ask(bot),
      },
      exporting('Export bot…', bot.title, [bot.id]),
    ],
    groupMenu: (group) => [
      exporting(
        'Export team…',
        group.name,
        group.bots.map((bot) => bot.id),
      ),
    ],
    paneMenu: () => [
      {
        label: 'Starter teams',
        icon: 'organization',
        disabled: cannotStart(),
        items: STARTERS.map((starter) => ({ label: `${starter.name}…`, run: () => showStarter(models, starter) })),
      },
      templates.menu(),
      {
        label: 'Import a team file…',
        icon: 'folder-opened',
        disabled: cannotImport(),
        run: () => void importFile(models),
      },
    ],
  })
  rooms.extend({
    AboveLog: ({ room }) => <StageRow workflows={models} room={room} />,
    roomMenu: (room) => {
      const { name, members } = room.definition.peek()
      return [workflowMenu(models, room), exporting('Export team…', name, members)]
    },
  })
  inbox.addSource(computed(() => runs.withRuns().flatMap((room) => itemOf(runs, room, (seq) => tabs.open(room, seq)))))
  lifetime.add(
    desktop.surfaces.addCommand('import-team', 'Import a team file', () => void importFile(models), ['bot', 'json']),
    rooms.removed.on((room) => {
      // A room also leaves the list while its machine is out of sight.
      if (!rooms.definitions.all.peek().get(room.id)?.deleted) return
      const booked = schedules.shelf.list().filter(([, booking]) => booking.room === room.id)
      Promise.all([runs.end(room), ...booked.map(([key]) => schedules.shelf.set(key))]).catch(
        logFailure('Could not forget the workflows of a deleted room'),
      )
    }),
  )
  return models
}
