import type { Rooms } from '../rooms'

export function installHostedRooms(_rooms: Rooms): void {}
