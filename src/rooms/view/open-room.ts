import { computed, effect, type ReadonlySignal, signal } from '@preact/signals'
import { messageOf } from '../../core/errors'
import { Emitter, Lifetime } from '../../core/lifetime'
import type { Inbox } from '../../inbox/inbox'
import { RoomDraft } from '../draft'
import { LogWindow } from '../log-window'
import type { ReadMarks } from '../read-marks'
import type { Draft, Room } from '../room'
import type { Rooms } from '../rooms'

export interface RoomsUi {
  rooms: Rooms
  inbox: Inbox
  marks: ReadMarks
  open(room: Room, seq?: number): void
  inFront(room: Room): boolean
}

/** A room for as long as its tab is open: where the reader is, and what they are writing. */
export class OpenRoom {
  readonly lifetime = new Lifetime()
  readonly window: LogWindow
  readonly draft: RoomDraft
  /** The reader is at the bottom, and stays there as the log grows. */
  readonly following = signal(true)
  /** The entry to scroll to and highlight. A new object scrolls there again. */
  readonly target = signal<{ seq: number } | undefined>(undefined)
  /** Where the unread line is drawn. */
  readonly unreadAfter = signal<number | undefined>(undefined)
  /** What is being looked for, while the find bar is open. */
  readonly query = signal<string | undefined>(undefined)
  /** Why the last thing that the user asked for did not happen. */
  readonly problem = signal<string | undefined>(undefined)
  readonly focusWanted = new Emitter<void>()

  constructor(
    readonly room: Room,
    readonly ui: RoomsUi,
    readonly visible: ReadonlySignal<boolean>,
  ) {
    this.window = new LogWindow(room.log)
    this.draft = new RoomDraft(room)
    this.lifetime.add(() => room.log.hide())
    void Promise.all([ui.marks.stored.loaded, room.log.loaded]).then(() => this.keepMark())
  }

  attempt(action: Promise<unknown>): void {
    this.problem.value = undefined
    action.catch((error: unknown) => void (this.problem.value = messageOf(error)))
  }

  /** For a button that goes away once pressed, which would leave the focus nowhere. */
  press(action: Promise<unknown>): void {
    this.attempt(action)
    this.focusWanted.emit()
  }

  /** To an entry, or else to the end. */
  async goTo(seq?: number): Promise<void> {
    this.following.value = seq === undefined && this.window.atEnd.peek()
    await (seq === undefined ? this.window.showNewest() : this.window.showAround(seq))
    this.following.value = seq === undefined
    this.target.value = seq === undefined ? undefined : { seq }
    this.readReactions()
  }

  async goToMessage(id: string): Promise<void> {
    const message = (await this.window.whole()).find((entry) => 'text' in entry && 'id' in entry && entry.id === id)
    if (!message) throw new Error('That message is not on this computer.')
    await this.goTo(message.seq)
  }

  async page(towards: 'showEarlier' | 'showLater'): Promise<void> {
    await this.window[towards]()
    this.readReactions()
  }

  write(change: Partial<Draft> = {}): void {
    this.draft.change(change)
    this.focusWanted.emit()
  }

  async send(): Promise<void> {
    await this.draft.send()
    this.unreadAfter.value = undefined
    this.target.value = undefined
    if (!this.following.peek()) this.attempt(this.goTo())
  }

  private readReactions(): void {
    if (!this.window.atEnd.peek()) this.attempt(this.window.whole())
  }

  /** A message counts as read once it has been at the bottom of a tab in front, in a window that shows. */
  private keepMark(): void {
    const { room, ui } = this
    const showing = signal(!document.hidden)
    const look = (): void => void (showing.value = !document.hidden)
    const unread = computed(() => ui.marks.isUnread(room) && room.log.state.value.latest?.seq)
    if (unread.peek()) this.unreadAfter.value = ui.marks.of(room)
    document.addEventListener('visibilitychange', look)
    this.lifetime.add(
      () => document.removeEventListener('visibilitychange', look),
      effect(() => {
        if (!unread.value) return
        if (showing.value && this.visible.value && this.following.value) ui.marks.set(room, unread.value)
        else this.unreadAfter.value = ui.marks.of(room)
      }),
    )
  }
}
