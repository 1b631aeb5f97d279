import type { Rooms } from '../rooms'

export function installCarryOver(_rooms: Rooms): void {}
