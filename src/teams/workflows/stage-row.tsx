import { useSignal } from '@preact/signals'
import { useRef } from 'preact/hooks'
import type { Room } from '../../rooms/room'
import { namesOf } from '../../rooms/wording'
import { useAction } from '../../ui/action'
import { Button, firstClick } from '../../ui/button'
import { TextArea } from '../../ui/field'
import { Icon } from '../../ui/icon'
import { onEnter } from '../../ui/keys'
import { Notice } from '../../ui/notice'
import type { Status } from './run'
import { standingOf } from './standing'
import { soundWorkflows } from './workflow'
import { showRun, type Workflows } from './workflow-dialogs'

const ICONS: Partial<Record<Status, string>> = {
  failed: 'error',
  stopped: 'debug-stop',
  lost: 'debug-stop',
  budget: 'debug-pause',
  'sign-off': 'eye',
}

/** A run's progress above the room's log, or without a run, a button for each workflow. */
export function StageRow({ workflows, room }: { workflows: Workflows; room: Room }) {
  const { runs } = workflows
  const note = useSignal('')
  const section = useRef<HTMLElement>(null)
  const action = useAction((task: () => Promise<unknown>) => {
    // The control that was used is about to go, and would take the focus with it.
    section.current?.focus()
    return task()
  })
  const standing = standingOf(runs, room)
  const { progress, problem } = runs.of(room) ?? {}
  const over = !standing || progress?.status === 'done' || progress?.status === 'lost'
  const offered = over ? soundWorkflows(room) : []
  const error = action.error ?? runs.shelf.problem.value
  if (!standing && offered.length === 0) return null
  const reply = standing?.reply
  const sendBack = () =>
    reply && note.value.trim() && action.run(() => reply.send(note.value).then(() => (note.value = '')))
  return (
    <section ref={section} class="mu-stages mu-row" aria-label="Workflow" tabIndex={-1}>
      {progress && (
        <ol class="mu-row" aria-label={`Stages of ${progress.run.name}`}>
          {progress.run.stages.map(({ name, bots }, at) => {
            const { status, run } = progress
            const done = status === 'done' || at < run.step.stage
            const current = !done && at === run.step.stage
            const icon = done ? 'check' : current ? (problem ? 'error' : (ICONS[status] ?? 'loading')) : 'circle-large'
            return (
              <li key={at} class="mu-row" aria-current={current && 'step'} data-icon={icon} title={namesOf(room, bots)}>
                <Icon name={icon} spin={icon === 'loading'} />
                {name}
                {done && <span class="mu-sr-only">, done</span>}
              </li>
            )
          })}
        </ol>
      )}
      <div class="mu-row">
        {standing && (
          <span class="mu-stages-text mu-selectable" role="status">
            {standing.text}
          </span>
        )}
        {offered.map((workflow) => (
          <Button key={workflow.id} icon="play" onClick={() => showRun(workflows, room, workflow)}>
            Run {workflow.name}
          </Button>
        ))}
        {standing?.actions.map(({ label, run }, at) => (
          <Button
            key={label}
            kind={at > 0 || over ? 'quiet' : reply ? 'primary' : 'plain'}
            onClick={firstClick(() => action.run(run))}
          >
            {label}
          </Button>
        ))}
      </div>
      {(reply || note.value) && (
        <div class="mu-stages-note mu-row">
          <TextArea
            rows={1}
            aria-label="What should change?"
            placeholder="What should change?"
            value={note.value}
            onValue={(text) => (note.value = text)}
            onKeyDown={onEnter(sendBack)}
          />
          <Button disabled={!reply || !note.value.trim()} onClick={sendBack}>
            Send back
          </Button>
        </div>
      )}
      {error && <Notice tone="error">{error}</Notice>}
    </section>
  )
}
