import { effect } from '@preact/signals'
import { logFailure } from '../core/errors'
import { together } from '../core/lifetime'
import type { Logged } from '../rooms/engine/entries'
import type { Room } from '../rooms/room'
import type { Rooms } from '../rooms/rooms'
import type { Format } from '../storage/format'
import { Records } from '../storage/records'

/** Few enough entries to read between two keystrokes. Stored digests depend on it. */
const SLICE = 400
const failed = logFailure('Could not use a room’s index')

/**
 * What one page needs from the rooms' logs, a slice at a time. A log only grows, so a full slice's digest is stored
 * once, and reads far faster than its entries. It is only a cache: it is made again when missing or damaged.
 */
export class LogDigest<Digest> {
  private held = new WeakMap<Room, { upTo: number; digest: Digest }[]>()

  constructor(
    private readonly rooms: Rooms,
    private readonly format: Format<Digest>,
    private readonly digest: (entries: Logged[]) => Digest,
  ) {
    rooms.bots.services.lifetime.add(
      effect(() => {
        const stops = rooms.all.value.map((room) =>
          room.log.appended.on(({ seq }) => {
            if (seq % SLICE === 0) this.slice(room, seq - SLICE, seq).catch(failed)
          }),
        )
        return together(stops)
      }),
      rooms.removed.on((room) => void this.records(room).clear().catch(failed)),
    )
  }

  /** Reads what is new in the log, newest first, for as long as `goOn` says so after each slice. */
  async update(room: Room, goOn: () => boolean): Promise<void> {
    const { seq } = await room.log.journal.state()
    const slices = this.held.get(room) ?? []
    this.held.set(room, slices)
    for (let at = Math.ceil(seq / SLICE) - 1; at >= 0; at--) {
      const upTo = Math.min(seq, (at + 1) * SLICE)
      if (slices[at]?.upTo === upTo) continue
      slices[at] = { upTo, digest: await this.slice(room, at * SLICE, upTo) }
      if (!goOn()) return
    }
  }

  /** What `update` has read so far, newest first. */
  slices(room: Room): Digest[] {
    return (this.held.get(room) ?? []).flatMap(({ digest }) => [digest]).reverse()
  }

  /** Frees the memory. */
  release(): void {
    this.held = new WeakMap()
  }

  private async slice(room: Room, after: number, upTo: number): Promise<Digest> {
    const records = this.records(room)
    const stored = await records.get(`${upTo}`).catch(failed)
    if (stored) return stored
    const entries = await room.log.journal.read(after, upTo)
    const digest = this.digest(entries)
    // An entry without a time stands in for one that cannot be read, and a later Muster may read it.
    const final = entries.length === SLICE && !entries.some(({ kind, at }) => kind === 'note' && !at)
    if (final && !room.lifetime.ended) records.put(`${upTo}`, digest).catch(failed)
    return digest
  }

  private records({ id }: Room): Records<Digest> {
    return new Records(this.rooms.bots.services.database, { ...this.format, name: `${this.format.name} ${id}` })
  }
}
