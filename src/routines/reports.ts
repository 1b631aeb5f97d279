import { computed } from '@preact/signals'
import { splitBotId } from '../bots/bot'
import { plainPreview } from '../bots/preview'
import type { Inbox, InboxItem } from '../inbox/inbox'
import type { Rooms } from '../rooms/rooms'
import { answerWakeQuestion, WAKE_QUESTION } from './consent'
import { dueAt, titleOf } from './routine'
import type { Routines } from './routines'
import { UNASKED } from './waking'
import { CROWDED } from './watcher'

/** Takes each run's end to the inbox and to the room that the routine reports into. */
export function reportRuns(routines: Routines, inbox: Inbox, rooms: Rooms): void {
  const { lifetime, desktop, clock } = routines.bots.services
  lifetime.add(
    routines.ledgers.finished.on(({ store, entry, result, reply }) => {
      const { at, outcome, text, chat, seen } = result
      const place = titleOf(entry)
      const id = `routine-${splitBotId(store).profile}-${entry.id}-${at}`
      const link = chat ? { chat } : undefined
      if (outcome === 'ok') inbox.record({ id, kind: 'routine', bot: store, place, text: plainPreview(text), at, link })
      if (!entry.room || seen) return
      const report = outcome === 'ok' ? reply || 'It ran, but its reply could not be read.' : `It failed: ${text}`
      const post = async (room: string): Promise<void> => {
        await rooms.ready
        const found = rooms.byId.peek().get(room)
        if (!found) throw new Error('The room is gone. Edit the routine to choose another.')
        await found.post(routines.ownerOf(store, entry), `Routine: ${place}\n\n${report}`, id)
      }
      post(entry.room).catch(desktop.reportFailure(`Could not post the report of ${place}`))
    }),
  )

  inbox.addSource(
    computed(() => {
      const items = routines.all.value.flatMap((routine): InboxItem[] => {
        const { alarm, key, bot, title } = routine
        if (!alarm) return []
        const { at, text } = alarm
        const actions = [{ label: 'Dismiss', run: () => routines.markSeen(routine) }]
        const open = (): void => routines.show(routine)
        return [{ id: `routine ${key} ${at}`, kind: 'failed-routine', bot, place: title, text, at, open, actions }]
      })
      for (const [bot, text] of Object.entries(routines.obstacles.value)) {
        if (!text || text === CROWDED || text === UNASKED) continue
        const at = Math.min(clock.now(), ...routines.ledgers.of(bot).map(dueAt))
        const open = (): void => routines.show(bot)
        items.push({ id: `routines of ${bot}`, kind: 'failed-routine', bot, place: 'Routines', text, at, open })
      }
      const [dormant] = routines.dormant.value
      if (dormant && routines.settings.value.value.wakeOthers === undefined) {
        const answer = (label: string, yes: boolean) => ({ label, run: () => answerWakeQuestion(routines, yes) })
        items.push({
          id: 'dormant routines',
          kind: 'sign-off',
          place: 'Routines',
          text: WAKE_QUESTION,
          at: Math.min(dormant.next, clock.now()),
          open: () => routines.show(),
          actions: [answer('Wake them', true), answer('Leave them', false)],
        })
      }
      return items
    }),
  )
}
