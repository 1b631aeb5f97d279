import type { Bots } from '../bots/bots'
import type { Inbox } from '../inbox/inbox'
import type { Rooms } from '../rooms/rooms'
import type { RoomTabs } from '../rooms/view/tabs'
import type { Routines } from '../routines/routines'

export function installTeams(_bots: Bots, _inbox: Inbox, _rooms: Rooms, _tabs: RoomTabs, _routines: Routines): void {}
