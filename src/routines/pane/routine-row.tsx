import { useComputed } from '@preact/signals'
import { useEffect, useRef } from 'preact/hooks'
import { plainPreview } from '../../bots/preview'
import { listHistory } from '../../gateway/cron/runs'
import { useAction, useTasks } from '../../ui/action'
import { Badge } from '../../ui/badge'
import { Button, IconButton } from '../../ui/button'
import { Icon } from '../../ui/icon'
import { useLoaded } from '../../ui/loaded'
import { Notice } from '../../ui/notice'
import { Clock } from '../../ui/time'
import { describeRoutine, mayBeUnsafe, promptOf, type Routine, statusOf } from '../routine'
import { UNSAFE } from '../routines'
import { describeMoment, offsetAt } from '../zone'
import { type Pane, POLL_MS } from './pane'
import { openRoutineDialog } from './routine-dialog'

const LOOKS = {
  scheduled: ['clock', 'neutral', ''],
  running: ['loading', 'accent', 'Running'],
  paused: ['debug-pause', 'neutral', 'Paused'],
  overdue: ['warning', 'warning', 'Overdue'],
  failing: ['error', 'danger', 'Failing'],
  failed: ['error', 'danger', 'Failed'],
  interrupted: ['debug-disconnect', 'warning', 'Interrupted'],
  finished: ['pass', 'success', 'Finished'],
  ok: ['pass', 'success', 'Done'],
} as const

const HISTORY = 20

interface RowProps {
  pane: Pane
  routine: Routine
}

export function RoutineRow({ pane, routine }: RowProps) {
  const { routines } = pane
  const { roster, services } = routines.bots
  const { key, store, next, offset, result, state, limit } = routine
  const unfolded = useComputed(() => pane.unfolded.value === key).value
  const now = Math.max(pane.polled.value, services.clock.now())
  const toggle = (): void => {
    pane.unfolded.value = unfolded ? undefined : key
    void routines.markSeen(routine)
  }
  const status = statusOf(routine, now)
  const [icon, tone, label] = LOOKS[status === 'failing' && state === 'finished' ? 'failed' : status]
  const waits = state === 'active' && next > 0
  useEffect(() => {
    if (!waits || next <= now || next > now + POLL_MS) return undefined
    return services.clock.after(next - now, () => (pane.polled.value = next))
  })
  const abroad = waits && offset !== undefined && offset !== offsetAt(next)
  const cause =
    (mayBeUnsafe(routine) && routine.preview && UNSAFE) ||
    (waits && next <= now && routines.obstacles.value[store]) ||
    (result?.outcome === 'ok' ? routine.alarm : result)?.text
  return (
    <li class="mu-routine" data-status={status}>
      <button type="button" aria-expanded={unfolded} onClick={toggle}>
        <span class="mu-row">
          <Icon name={icon} spin={status === 'running'} />
          <strong class="mu-grow mu-clip" dir="auto" title={routine.title}>
            {routine.title}
          </strong>
          {result?.seen === false && result.outcome === 'ok' && <Badge tone="accent">New</Badge>}
          {label && <Badge tone={tone}>{label}</Badge>}
        </span>
        <span class="mu-muted">
          {pane.everyBot.value && `${roster.titleOf(routine.bot)} · `}
          {describeRoutine(routine)}
          {limit > 1 && ` · ${routine.done} of ${limit} runs`}
        </span>
        {waits && (
          <span class="mu-muted">
            {next > now ? 'Next' : 'Due'}:{' '}
            {describeMoment(next, abroad ? (routines.zoneOf(store) ?? offset) : undefined)}
          </span>
        )}
        {cause ? (
          <span class="mu-routine-text mu-routine-cause">{cause}</span>
        ) : (
          result?.text && <span class="mu-routine-text">{plainPreview(result.text)}</span>
        )}
      </button>
      {unfolded && <Details pane={pane} routine={routine} />}
    </li>
  )
}

function Details({ pane, routine }: RowProps) {
  const { routines } = pane
  const { title, state, running, result, store, id } = routine
  const element = useRef<HTMLDivElement>(null)
  const action = useTasks()
  const run = useAction(() => routines.runNow(routine))
  const runs = useLoaded(() => listHistory(routines.ledgers.cron(store), id, HISTORY), `${result?.at} ${running}`)
  useEffect(() => {
    element.current?.parentElement?.scrollIntoView({ block: 'nearest' })
  }, [])
  const remove = async (): Promise<void> => {
    const body = 'It will not run again. The conversations of its past runs stay.'
    const question = { title: `Delete “${title}”?`, body, action: 'Delete', danger: true }
    if (await routines.bots.services.overlays.confirm(question)) await routines.remove(routine)
  }
  const error = action.error ?? run.error ?? runs.error
  return (
    <div class="mu-routine-details" ref={element}>
      <div class="mu-routine-prompt mu-selectable" dir="auto">
        {promptOf(routine) ?? `${routine.preview}… (Hermes cuts this preview)`}
      </div>
      <div class="mu-row">
        {state === 'active' && (
          <Button icon="play" busy={run.busy || Boolean(running)} onClick={() => run.run()}>
            Run now
          </Button>
        )}
        {state !== 'finished' && (
          <Button busy={action.busy} onClick={() => action.run(() => routines.setPaused(routine, state === 'active'))}>
            {state === 'active' ? 'Pause' : 'Resume'}
          </Button>
        )}
        <span class="mu-grow" />
        <IconButton icon="edit" label="Edit" onClick={() => openRoutineDialog(pane, routine.bot, routine)} />
        <IconButton icon="trash" label="Delete" onClick={() => action.run(remove)} />
      </div>
      {error && <Notice tone="error">{error}</Notice>}
      {runs.value?.length === 0 && <span class="mu-muted">No runs yet.</span>}
      <ul aria-label="Runs">
        {runs.value?.map(({ at, outcome, error, chat }) => (
          <li key={at}>
            <button type="button" disabled={!chat} onClick={() => action.run(() => routines.openRun(routine, chat))}>
              <span class="mu-row">
                <Clock at={at} />
                <Badge tone={LOOKS[outcome][1]}>{LOOKS[outcome][2]}</Badge>
                {chat && <Icon name="comment" />}
              </span>
              {error && <span class="mu-routine-text mu-muted">{error}</span>}
            </button>
          </li>
        ))}
      </ul>
    </div>
  )
}
