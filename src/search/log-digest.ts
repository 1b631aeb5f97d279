import { KeyedQueue } from '../core/queue'
import type { Logged } from '../rooms/engine/entries'
import type { Room } from '../rooms/room'

/** Few enough entries to read between two keystrokes. */
const SLICE = 200

/** What one page needs from the rooms' logs, in memory. Logs only grow, so a slice that was full is never read again. */
export class LogDigest<Row> {
  private readonly rooms = new WeakMap<Room, { upTo: number; rows: Row[] }[]>()
  private readonly queue = new KeyedQueue()

  constructor(private readonly digest: (entry: Logged) => Row[]) {}

  /** Reads what is new in the log, newest first, for as long as `goOn` says so after each slice. */
  update(room: Room, goOn: () => boolean): Promise<void> {
    return this.queue.run(room.id, async () => {
      const { journal } = room.log
      const { seq } = await journal.state()
      const slices = this.rooms.get(room) ?? []
      this.rooms.set(room, slices)
      for (let at = Math.ceil(seq / SLICE) - 1; at >= 0; at--) {
        const upTo = Math.min(seq, (at + 1) * SLICE)
        if (slices[at]?.upTo === upTo) continue
        slices[at] = { upTo, rows: (await journal.read(at * SLICE, upTo)).flatMap(this.digest).reverse() }
        if (!goOn()) return
      }
    })
  }

  /** What has been read so far, newest first. */
  slices(room: Room): Row[][] {
    return (this.rooms.get(room) ?? []).flatMap(({ rows }) => [rows]).reverse()
  }
}
