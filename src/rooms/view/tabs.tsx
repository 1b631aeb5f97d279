import { effect, signal, untracked } from '@preact/signals'
import type { Inbox } from '../../inbox/inbox'
import { ReadMarks } from '../read-marks'
import type { Room } from '../room'
import type { Rooms } from '../rooms'
import { openFind } from './find-bar'
import { OpenRoom, type RoomsUi } from './open-room'
import { RoomView } from './room-view'

/** Session storage is one window's own, and outlives a reload of the window or the plugin. */
const IN_FRONT = 'muster.room-in-front'

/** The rooms' main-area tabs. */
export class RoomTabs implements RoomsUi {
  readonly marks: ReadMarks
  private readonly opened = new Map<Room, OpenRoom>()
  private readonly front = signal<Room | undefined>(undefined)

  constructor(
    readonly rooms: Rooms,
    readonly inbox: Inbox,
  ) {
    const { services } = rooms.bots
    this.marks = new ReadMarks(services)
    services.lifetime.add(
      rooms.removed.on((room) => services.desktop.surfaces.closeTab(tabOf(room))),
      () => this.opened.forEach((view) => void view.lifetime.dispose()),
    )
    void rooms.ready.then(() => {
      const room = rooms.byId.peek().get(sessionStorage.getItem(IN_FRONT) ?? '')
      if (room && !services.lifetime.ended) this.open(room)
    })
  }

  /** Opens the room or brings it to the front; with `seq`, at that entry of its log. */
  readonly open = (room: Room, seq?: number): void => {
    const { desktop } = room.services
    if (desktop.lacksRooms) {
      desktop.toast({ kind: 'warning', message: desktop.lacksRooms })
      return
    }
    const known = this.opened.get(room)
    const view = known ?? new OpenRoom(room, this, desktop.surfaces.tabVisible(tabOf(room)))
    this.show(view)
    if (!known) this.watch(view)
    if (!known || seq !== undefined) view.attempt(view.goTo(seq))
    view.focusWanted.emit()
    void room.log.loaded.then(() => room.prepare())
  }

  inFront(room: Room): boolean {
    return this.front.value === room
  }

  findInFront(): void {
    const room = this.front.peek()
    const view = room && this.opened.get(room)
    if (view) openFind(view)
    else this.rooms.bots.services.desktop.toast({ kind: 'info', message: 'Open a room first.' })
  }

  private show(view: OpenRoom): void {
    const { room } = view
    const closed = (): void => {
      this.opened.delete(room)
      view.lifetime.dispose()
      this.remember(room, false)
    }
    const title = room.definition.peek().name
    room.services.desktop.surfaces.openTab(tabOf(room), title, () => <RoomView view={view} />, closed)
  }

  private watch(view: OpenRoom): void {
    const { room, visible } = view
    let title = room.definition.peek().name
    this.opened.set(room, view)
    view.lifetime.add(
      visible.subscribe((inFront) => this.remember(room, inFront)),
      // Desktop brings a tab forward to retitle it, so one that is behind waits for its turn.
      effect(() => {
        if (!visible.value || room.definition.value.name === title) return
        title = room.definition.value.name
        untracked(() => this.show(view))
      }),
    )
  }

  private remember(room: Room, inFront: boolean): void {
    if (!inFront && this.front.peek() !== room) return
    this.front.value = inFront ? room : undefined
    if (inFront) sessionStorage.setItem(IN_FRONT, room.id)
    else sessionStorage.removeItem(IN_FRONT)
  }
}

const tabOf = (room: Room): string => `room-${room.id}`
