import { useComputed } from '@preact/signals'
import type { Bot } from '../bots/bot'
import type { Bots } from '../bots/bots'
import type { Inbox } from '../inbox/inbox'
import type { Rooms } from '../rooms/rooms'
import { IconButton } from '../ui/button'
import { createPane, type Pane } from './pane/pane'
import { openRoutineDialog } from './pane/routine-dialog'
import { RoutinesPane } from './pane/routines-pane'
import { reportRuns } from './reports'
import { Routines } from './routines'

export function installRoutines(bots: Bots, inbox: Inbox, rooms: Rooms): Routines {
  const { desktop } = bots.services
  const routines = new Routines(bots)
  const pane: Pane = createPane(routines, rooms, () => <RoutinesPane pane={pane} />)
  reportRuns(routines, inbox, rooms)

  function BotMark({ bot }: { bot: Bot }) {
    const routine = useComputed(() => {
      const all = routines.byBot.value.get(bot.id)
      return all?.find(({ alarm }) => alarm) ?? all?.find(({ result }) => result?.seen === false)
    }).value
    if (!routine) return null
    const ok = !routine.alarm
    const open = (): void => {
      if (ok) routines.openRun(routine).catch(desktop.reportFailure('Could not open the run'))
      else routines.show(routine)
    }
    return (
      <IconButton
        icon={ok ? 'calendar' : 'warning'}
        class={ok ? 'mu-routine-new' : 'mu-routine-failed'}
        label={`${ok ? 'New result of' : 'Failed routine:'} ${routine.title}`}
        onClick={open}
      />
    )
  }

  bots.extend({
    BotMark,
    botMenu: (bot) => [
      { label: 'Routines', icon: 'calendar', run: () => routines.show(bot.id) },
      { label: 'New routine…', icon: 'add', run: () => openRoutineDialog(pane, bot.id) },
    ],
    paneMenu: () => [{ label: 'All routines', icon: 'calendar', run: () => routines.show() }],
  })
  const keywords = ['cron', 'schedule']
  desktop.surfaces.addCommand('routines', 'Show routines', () => routines.show(bots.activity.inFront.peek()), keywords)
  desktop.surfaces.addCommand('new-routine', 'New routine…', () => openRoutineDialog(pane, pane.bot.peek()), keywords)
  return routines
}
