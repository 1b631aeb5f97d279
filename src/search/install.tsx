import type { Bots } from '../bots/bots'
import type { Rooms } from '../rooms/rooms'
import type { RoomTabs } from '../rooms/view/tabs'
import type { Routines } from '../routines/routines'

export function installSearch(_bots: Bots, _rooms: Rooms, _tabs: RoomTabs, _routines: Routines): void {}
