import { computed, effect } from '@preact/signals'
import type { Bots } from '../bots/bots'
import { logFailure } from '../core/errors'
import { together } from '../core/lifetime'
import type { Inbox } from '../inbox/inbox'
import { installCarryOver } from './carry-over/install'
import { eraseDraft } from './draft'
import { installHostedRooms } from './hosted/install'
import { feedInbox } from './inbox-items'
import { Rooms } from './rooms'
import { showNewRoom } from './view/new-room-dialog'
import { paneExtension } from './view/pane'
import { RoomTabs } from './view/tabs'

export function installRooms(bots: Bots, inbox: Inbox): { rooms: Rooms; tabs: RoomTabs } {
  const rooms = new Rooms(bots)
  const tabs = new RoomTabs(rooms, inbox)
  inbox.openRoom = (id) => {
    const room = rooms.byId.peek().get(id)
    if (room) tabs.open(room)
    else bots.services.desktop.toast({ kind: 'info', message: 'That room no longer exists.' })
  }
  feedInbox(rooms, inbox, tabs.open)
  bots.extend(paneExtension(tabs))
  addCommands(tabs)
  bots.services.lifetime.add(
    rooms.removed.on((room) => {
      if (!rooms.definitions.all.peek().get(room.id)?.deleted) return
      tabs.marks.set(room)
      eraseDraft(room).catch(logFailure('Could not erase a deleted room’s draft'))
    }),
  )
  installHostedRooms(rooms)
  installCarryOver(rooms)
  return { rooms, tabs }
}

function addCommands(tabs: RoomTabs): void {
  const { rooms, inbox } = tabs
  const { desktop, lifetime } = rooms.bots.services
  const { surfaces } = desktop
  surfaces.addCommand('new-room', 'New room', () => showNewRoom(tabs), ['group', 'chat'])
  surfaces.addCommand('find-in-room', 'Find in room', () => tabs.findInFront())
  // As text, so that the palette changes only when a name does.
  const names = computed(() => JSON.stringify(rooms.all.value.map(({ id, definition }) => [id, definition.value.name])))
  lifetime.add(
    effect(() => {
      const commands = (JSON.parse(names.value) as [string, string][]).map(([id, name]) =>
        surfaces.addCommand(`room-${id}`, `Go to room: ${name}`, () => inbox.openRoom(id)),
      )
      return together(commands)
    }),
  )
}
