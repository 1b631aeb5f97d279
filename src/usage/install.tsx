import type { Bots } from '../bots/bots'
import type { Rooms } from '../rooms/rooms'

export function installUsage(_bots: Bots, _rooms: Rooms): void {}
