import { effect } from '@preact/signals'
import * as v from 'valibot'
import { repeat } from '../../core/clock'
import { logFailure, messageOf } from '../../core/errors'
import type { Inbox } from '../../inbox/inbox'
import type { Room } from '../../rooms/room'
import type { Rooms } from '../../rooms/rooms'
import { nextRuns } from '../../routines/cron'
import { parseSchedule, wireForm } from '../../routines/schedule'
import type { Format } from '../../storage/format'
import { Shelf } from '../../storage/shelf'
import { type Runs, refuseLong } from './runs'
import { soundWorkflows, type Workflow } from './workflow'

const BookingSchema = v.object({
  room: v.string(),
  workflow: v.string(),
  task: v.string(),
  /** Cron, `every 30m` or a moment. */
  when: v.string(),
  next: v.number(),
})
export type Booking = v.InferOutput<typeof BookingSchema>
export const BOOKING_FORMAT: Format<Booking> = { name: 'workflow schedule', version: 1, schema: BookingSchema }

/** Timers stand still while the computer sleeps, so the clock is read again this often. */
const LOOK_MS = 60_000

export const bookingKey = (room: Room, workflow: Workflow): string => `${room.id} ${workflow.id}`

/** Scheduled runs. They are stored on this computer only, so no other that shares the room starts them. */
export class Schedules {
  readonly shelf: Shelf<Booking>

  constructor(
    rooms: Rooms,
    private readonly runs: Runs,
    private readonly inbox: Inbox,
  ) {
    const { services, roster } = rooms.bots
    const { clock } = services
    this.shelf = new Shelf(services, BOOKING_FORMAT)
    services.lifetime.add(
      effect(() => {
        const booked = this.shelf.list().flatMap(([key, { room: id, next }]) => {
          const room = rooms.byId.value.get(id)
          return room ? { key, room, next } : []
        })
        if (booked.length === 0 || roster.machines.value[0]?.state.value.is === 'loading') return undefined
        return repeat(clock, () => {
          let wait = LOOK_MS
          for (const { key, room, next } of booked) {
            if (next > clock.now()) wait = Math.min(wait, next - clock.now())
            else this.fire(key, room).catch(logFailure('Could not start a scheduled workflow'))
          }
          return wait
        })
      }),
    )
  }

  async book(room: Room, workflow: Workflow, task: string, text: string): Promise<void> {
    const now = room.services.clock.now()
    const schedule = parseSchedule(text, new Date(now))
    if (schedule.kind === 'unclear') throw new Error(schedule.reason)
    refuseLong(task)
    const [next = 0] = nextRuns(schedule, now, undefined, 1)
    const booking = { room: room.id, workflow: workflow.id, task, when: wireForm(schedule), next }
    await this.shelf.set(bookingKey(room, workflow), booking)
  }

  /** However many times were missed, there is one run. Its id comes from its time, so a reload cannot repeat it. */
  private fire(key: string, room: Room): Promise<void> {
    const { windows, clock } = room.services
    return windows.exclusively(`schedule ${key}`, async () => {
      const booking = await this.shelf.records.get(key)
      const at = clock.now()
      if (!booking || booking.next > at) return
      const id = `${key} ${booking.next}`
      const workflow = soundWorkflows(room).find((each) => each.id === booking.workflow)
      try {
        if (!workflow) throw new Error('Its workflow is gone or cannot be read, so the schedule has ended.')
        await this.runs.start(room, workflow, booking.task, id)
      } catch (error) {
        const text = `A scheduled run was skipped. ${messageOf(error)}`
        this.inbox.record({ id, kind: 'room', place: room.definition.peek().name, text, at, link: { room: room.id } })
      }
      const schedule = parseSchedule(booking.when, new Date(at))
      const repeats = workflow && (schedule.kind === 'cron' || schedule.kind === 'interval')
      const [next] = repeats ? nextRuns(schedule, at, undefined, 1) : []
      await this.shelf.set(key, next ? { ...booking, next } : undefined)
    })
  }
}
