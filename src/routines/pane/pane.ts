import { computed, effect, signal, untracked } from '@preact/signals'
import type { BotId } from '../../bots/bot'
import { PANE as BOTS_PANE } from '../../bots/bots'
import type { View } from '../../host/surfaces'
import type { Rooms } from '../../rooms/rooms'
import type { Routines } from '../routines'

const PANE = 'routines'
const POLL_MS = 30_000
/** Long enough for Desktop to lay out a new pane. */
const LAYOUT_MS = 500

/** When the Routines pane is there, and whose routines it shows. */
export class Pane {
  readonly everyBot = signal(false)
  /** The key of the routine that is unfolded. */
  readonly unfolded = signal<string | undefined>(undefined)
  readonly bot = computed(() => this.picked.value ?? this.routines.bots.activity.inFront.value)
  /** A row reads this, because it can become overdue with no change to its job. */
  readonly polled = signal(0)
  private readonly picked = signal<BotId | undefined>(undefined)
  private readonly summoned = signal(false)
  private readonly inTab = signal(false)

  constructor(
    readonly routines: Routines,
    readonly rooms: Rooms,
    view: View,
  ) {
    const { bots, settings } = routines
    const { lifetime, desktop, clock } = bots.services
    const { surfaces } = desktop
    const docked = computed(() => {
      const { stored, profile } = desktop.front.chat.value
      const atBot = surfaces.paneVisible(BOTS_PANE).value && Boolean(stored || profile !== 'default')
      const atRoom = rooms.all.value.some(
        (room) => room.log.showing.value && surfaces.tabVisible(`room-${room.id}`).value,
      )
      return this.summoned.value || (atBot && !atRoom && !settings.value.value.paneHidden)
    })
    const watched = computed(() =>
      this.inTab.value ? surfaces.tabVisible(PANE).value : docked.value && surfaces.paneVisible(PANE).value,
    )
    lifetime.add(
      effect(() => {
        if (!docked.value) return undefined
        return untracked(() => surfaces.addPane({ id: PANE, title: 'Routines', side: 'right', view }))
      }),
      bots.activity.inFront.subscribe(() => {
        this.picked.value = undefined
      }),
      surfaces.paneVisible(BOTS_PANE).subscribe(() => {
        this.summoned.value = false
      }),
      routines.shown.on(({ bot, key }) => {
        this.picked.value = bot
        this.everyBot.value = !bot
        this.unfolded.value = key
        this.summoned.value = true
        if (settings.value.peek().paneHidden) this.setHidden(false)
        // Desktop never brings back a pane that was closed by its tab, and a narrow window has no room for it.
        clock.after(LAYOUT_MS, () => {
          if (!this.summoned.peek() || surfaces.paneVisible(PANE).peek()) return
          surfaces.openTab(PANE, 'Routines', view, () => (this.inTab.value = false))
          this.inTab.value = true
        })
      }),
      effect(() => {
        if (!watched.value) return undefined
        const [bot, everyBot] = [this.bot.value, this.everyBot.value]
        let cancel = (): void => {}
        let wanted = true
        const poll = (): void => {
          this.polled.value = clock.now()
          void routines.ledgers.refresh(bot)
          cancel = clock.after(POLL_MS, poll)
        }
        untracked(poll)
        if (everyBot) untracked(() => void routines.listAll(() => wanted))
        return () => {
          wanted = false
          cancel()
        }
      }),
    )
  }

  hide(): void {
    this.summoned.value = false
    this.routines.bots.services.desktop.surfaces.closeTab(PANE)
    this.setHidden(true)
  }

  private setHidden(paneHidden: boolean): void {
    this.routines.settings
      .update((settings) => ({ ...settings, paneHidden }))
      .catch(this.routines.bots.services.desktop.reportFailure('Could not save the setting'))
  }
}
