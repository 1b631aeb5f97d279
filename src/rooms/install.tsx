import type { Bots } from '../bots/bots'
import type { Inbox } from '../inbox/inbox'
import { Button } from '../ui/button'
import type { Room } from './room'
import { Rooms } from './rooms'
import { RoomView } from './view/room-view'

export function installRooms(bots: Bots, inbox: Inbox): Rooms {
  const rooms = new Rooms(bots)
  const { surfaces } = bots.services.desktop
  const open = (room?: Room): void =>
    room && surfaces.openTab(`room-${room.id}`, room.definition.peek().name, () => <RoomView room={room} />)
  inbox.openRoom = (id) => open(rooms.byId.peek().get(id))
  bots.extend({
    GroupActions: ({ group }) => <Button onClick={() => open(rooms.ofGroup(group.id))}>Open chat</Button>,
  })
  return rooms
}
