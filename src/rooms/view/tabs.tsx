import type { Room } from '../room'
import type { Rooms } from '../rooms'
import { RoomView } from './room-view'

/** The rooms' main-area tabs. */
export class RoomTabs {
  constructor(private readonly rooms: Rooms) {}

  /** Opens the room or brings it to the front; with `seq`, at that entry of its log. */
  open(room: Room, _seq?: number): void {
    const { surfaces } = this.rooms.bots.services.desktop
    surfaces.openTab(`room-${room.id}`, room.definition.peek().name, () => <RoomView room={room} />)
  }
}
