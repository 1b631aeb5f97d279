import type { Bots } from '../bots/bots'
import type { Inbox } from '../inbox/inbox'
import type { Rooms } from '../rooms/rooms'
import { Routines } from './routines'

export function installRoutines(bots: Bots, _inbox: Inbox, _rooms: Rooms): Routines {
  return new Routines(bots)
}
