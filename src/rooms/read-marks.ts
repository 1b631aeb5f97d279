import * as v from 'valibot'
import { logFailure } from '../core/errors'
import type { Services } from '../host/services'
import { StoredValue } from '../storage/stored-value'
import type { Room } from './room'

export const MARKS_FORMAT = {
  name: 'room read marks',
  version: 1,
  schema: v.array(v.tuple([v.string(), v.number()])),
  expendable: true,
}

/** How far the user has read in each room, the same in every window. */
export class ReadMarks {
  readonly stored: StoredValue<[room: string, seq: number][]>

  constructor(services: Services) {
    this.stored = new StoredValue(services, MARKS_FORMAT, [])
  }

  of(room: Room): number {
    return this.stored.value.value.find(([id]) => id === room.id)?.[1] ?? 0
  }

  isUnread(room: Room): boolean {
    const { latest } = room.log.state.value
    return latest?.bot !== undefined && latest.seq > this.of(room)
  }

  /** Without `seq`, forgets the room. */
  set(room: Room, seq?: number): void {
    this.stored
      .update((marks) => marks.filter(([id]) => id !== room.id).concat(seq ? [[room.id, seq]] : []))
      .catch(logFailure('Could not save how far a room has been read'))
  }
}
