import { useSignal } from '@preact/signals'
import { type BotId, splitBotId } from '../../bots/bot'
import { BotFace } from '../../bots/bot-face'
import { Button, IconButton } from '../../ui/button'
import { Checkbox } from '../../ui/field'
import { Notice, Placeholder } from '../../ui/notice'
import { answerWakeQuestion, WAKE_QUESTION } from '../consent'
import { dueAt, type Routine, statusOf } from '../routine'
import type { Pane } from './pane'
import { openRoutineDialog } from './routine-dialog'
import { RoutineRow } from './routine-row'
import './routines-pane.css'

const PAGE = 50

export function RoutinesPane({ pane }: { pane: Pane }) {
  const { routines } = pane
  const { bots, ledgers, settings } = routines
  const { roster, services } = bots
  const shown = useSignal(PAGE)
  const bot = pane.bot.value
  const everyBot = pane.everyBot.value
  const now = services.clock.now()
  const calm = (routine: Routine): number => Number(!/overdue|failing|interrupted/.test(statusOf(routine, now)))
  const list = [...(everyBot ? routines.all.value : (routines.byBot.value.get(bot) ?? []))]
    .sort((a, b) => calm(a) - calm(b) || dueAt(a) - dueAt(b))
    .filter(({ key }, at) => at <= shown.value || key === pane.unfolded.value)
  const stores = everyBot ? [...roster.byId.value.keys()] : [bot]
  const unlisted = stores.filter((store) => !ledgers.entries.value.has(store))
  const away = unlisted.find((store) => roster.machine(splitBotId(store).connectionId)?.state.value.is !== 'ready')
  const failed = stores.find((store) => ledgers.problems.value[store]) ?? away
  const loading = unlisted.length > 0 && !failed
  const damaged = failed && ledgers.damaged.has(failed)
  const retry = async (store: BotId): Promise<void> => {
    if (damaged) await ledgers.forget(store).catch(services.desktop.reportFailure('Could not discard the list'))
    await ledgers.refresh(store)
  }
  const create = (): void => openRoutineDialog(pane, bot)
  const wake = (wakeOthers: boolean) => answerWakeQuestion(routines, wakeOthers)
  const { wakeOthers } = settings.value.value
  const dormant = list.some((routine) => routines.dormant.value.has(routine))

  return (
    <section class="mu-routines" aria-label="Routines">
      <header class="mu-row">
        {!everyBot && <BotFace key={bot} bots={bots} id={bot} size={20} still />}
        <strong class="mu-grow mu-clip">{everyBot ? 'All bots' : roster.titleOf(bot)}</strong>
        <IconButton
          icon="organization"
          label="Show all bots"
          aria-pressed={everyBot}
          onClick={() => (pane.everyBot.value = !everyBot)}
        />
        <IconButton icon="add" label="New routine" onClick={create} />
        <IconButton icon="layout-sidebar-right-off" label="Hide routines" onClick={() => pane.hide()} />
      </header>
      {failed && (
        <Notice tone="error" action={{ label: damaged ? 'List afresh' : 'Retry', run: () => void retry(failed) }}>
          Could not list the routines of {roster.titleOf(failed)}: {ledgers.problems.value[failed] ?? 'Not connected.'}
        </Notice>
      )}
      {dormant && wakeOthers === undefined && (
        <Notice tone="warning">
          {WAKE_QUESTION}
          <div class="mu-row">
            <Button onClick={() => wake(true)}>Wake them</Button>
            <Button onClick={() => wake(false)}>Leave them</Button>
          </div>
        </Notice>
      )}
      <ul>
        {list.map((routine) => (
          <RoutineRow key={routine.key} pane={pane} routine={routine} />
        ))}
      </ul>
      {list.length > shown.value && <Button onClick={() => (shown.value += PAGE)}>Show more</Button>}
      {loading && <Placeholder icon="loading" title="Looking for routines" />}
      {!list.length && !loading && !failed && (
        <Placeholder icon="calendar" title="No routines yet" action={{ label: 'Add a routine', run: create }}>
          A routine is a task that a bot does on a schedule.
        </Placeholder>
      )}
      <footer class="mu-muted">
        {dormant && wakeOthers !== undefined && (
          <Checkbox checked={wakeOthers} onChange={wake}>
            Wake bots for routines made elsewhere
          </Checkbox>
        )}
        While Desktop is closed, routines run only if a Hermes gateway is running. One that was missed runs once, late.
      </footer>
    </section>
  )
}
