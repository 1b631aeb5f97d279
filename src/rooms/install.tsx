import type { Bots } from '../bots/bots'
import type { Inbox } from '../inbox/inbox'
import { Button } from '../ui/button'
import { installCarryOver } from './carry-over/install'
import { installHostedRooms } from './hosted/install'
import { Rooms } from './rooms'
import { RoomTabs } from './view/tabs'

export function installRooms(bots: Bots, inbox: Inbox): { rooms: Rooms; tabs: RoomTabs } {
  const rooms = new Rooms(bots)
  const tabs = new RoomTabs(rooms)
  inbox.openRoom = (id) => {
    const room = rooms.byId.peek().get(id)
    if (room) tabs.open(room)
  }
  bots.extend({
    GroupActions: ({ group }) => (
      <Button onClick={() => inbox.openRoom(rooms.ofGroup(group.id)?.id ?? '')}>Open chat</Button>
    ),
  })
  installHostedRooms(rooms)
  installCarryOver(rooms)
  return { rooms, tabs }
}
