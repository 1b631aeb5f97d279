import { computed, effect, signal, untracked } from '@preact/signals'
import type { BotId } from '../../bots/bot'
import { PANE as BOTS_PANE } from '../../bots/bots'
import { repeat } from '../../core/clock'
import type { View } from '../../host/surfaces'
import type { Rooms } from '../../rooms/rooms'
import type { Routines } from '../routines'

const PANE = 'routines'
export const POLL_MS = 30_000
/** Long enough for Desktop to lay out a new pane. */
const LAYOUT_MS = 500

export type Pane = ReturnType<typeof createPane>

/** When the Routines pane is there, and whose routines it shows. */
export function createPane(routines: Routines, rooms: Rooms, view: View) {
  const { bots, settings } = routines
  const { lifetime, desktop, clock } = bots.services
  const { surfaces } = desktop
  const everyBot = signal(false)
  /** The key of the routine that is unfolded. */
  const unfolded = signal<string>()
  /** A row reads this, because it can become overdue with no change to its job. */
  const polled = signal(0)
  const picked = signal<BotId>()
  const summoned = signal(false)
  const inTab = signal(false)
  const bot = computed(() => picked.value ?? bots.activity.inFront.value)
  const docked = computed(() => {
    const { stored, profile } = desktop.front.chat.value
    const atBot = surfaces.paneVisible(BOTS_PANE).value && Boolean(stored || profile !== 'default')
    const atRoom = rooms.all.value.some(
      (room) => room.log.showing.value && surfaces.tabVisible(`room-${room.id}`).value,
    )
    return summoned.value || (atBot && !atRoom && !settings.value.value.paneHidden)
  })
  const watched = computed(() =>
    inTab.value ? surfaces.tabVisible(PANE).value : docked.value && surfaces.paneVisible(PANE).value,
  )

  function setHidden(paneHidden: boolean): void {
    settings.update((stored) => ({ ...stored, paneHidden })).catch(desktop.reportFailure('Could not save the setting'))
  }

  function hide(): void {
    summoned.value = false
    surfaces.closeTab(PANE)
    setHidden(true)
  }

  function summon(target: { bot?: BotId; key?: string }): void {
    picked.value = target.bot
    everyBot.value = !target.bot
    unfolded.value = target.key
    summoned.value = true
    if (settings.value.peek().paneHidden) setHidden(false)
    // Desktop never brings back a pane that was closed by its tab, and a narrow window has no room for it.
    clock.after(LAYOUT_MS, () => {
      if (!summoned.peek() || surfaces.paneVisible(PANE).peek()) return
      surfaces.openTab(PANE, 'Routines', view, () => (inTab.value = false))
      inTab.value = true
    })
  }

  /** Until the result is called. */
  function keepListing(store: BotId, all: boolean): () => void {
    let wanted = true
    const stop = repeat(clock, () => {
      polled.value = clock.now()
      void routines.ledgers.refresh(store)
      return POLL_MS
    })
    if (all) untracked(() => void routines.listAll(() => wanted))
    return () => {
      wanted = false
      stop()
    }
  }

  const dock = () => surfaces.addPane({ id: PANE, title: 'Routines', side: 'right', view })
  lifetime.add(
    effect(() => (docked.value ? untracked(dock) : undefined)),
    effect(() => (watched.value ? keepListing(bot.value, everyBot.value) : undefined)),
    bots.activity.inFront.subscribe(() => (picked.value = undefined)),
    surfaces.paneVisible(BOTS_PANE).subscribe(() => (summoned.value = false)),
    routines.shown.on(summon),
  )
  return { routines, rooms, bot, everyBot, unfolded, polled, hide }
}
