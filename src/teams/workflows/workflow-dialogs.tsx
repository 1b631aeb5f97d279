import { useSignal } from '@preact/signals'
import type { Room } from '../../rooms/room'
import type { RoomTabs } from '../../rooms/view/tabs'
import { ScheduleInput } from '../../routines/schedule-input'
import { describeMoment } from '../../routines/zone'
import { Checkbox, Field, TextArea } from '../../ui/field'
import { FormDialog } from '../../ui/form-dialog'
import type { MenuItem } from '../../ui/overlays'
import { showEditor } from './editor'
import type { Runs } from './runs'
import { bookingKey, type Schedules } from './schedules'
import { deleteWorkflow, fromStored, storedIn, type Workflow } from './workflow'

export interface Workflows {
  runs: Runs
  schedules: Schedules
  tabs: RoomTabs
}

export function showRun(workflows: Workflows, room: Room, workflow: Workflow, scheduled = false): void {
  room.services.overlays.dialog((close) => <RunDialog {...workflows} {...{ room, workflow, scheduled, close }} />)
}

interface RunDialogProps extends Workflows {
  room: Room
  workflow: Workflow
  scheduled: boolean
  close(): void
}

function RunDialog({ runs, schedules, tabs, room, workflow, scheduled, close }: RunDialogProps) {
  const booked = new Map(schedules.shelf.list()).get(bookingKey(room, workflow))
  const usual = (scheduled ? booked?.task : undefined) ?? workflow.task ?? ''
  const task = useSignal(usual)
  const when = useSignal(booked?.when ?? '')
  const later = useSignal(scheduled)
  const submit = () =>
    later.value
      ? schedules.book(room, workflow, task.value, when.value)
      : runs.start(room, workflow, task.value).then(() => tabs.open(room))
  return (
    <FormDialog
      title={workflow.name}
      action={later.value ? 'Confirm schedule' : 'Run'}
      unsaved={task.value !== usual}
      submit={submit}
      close={close}
    >
      <Field label="Task" hint={workflow.stages.map((stage) => stage.name).join(' → ')}>
        <TextArea rows={3} value={task.value} onValue={(text) => (task.value = text)} />
      </Field>
      <Checkbox checked={later.value} onChange={(on) => (later.value = on)}>
        Run on a schedule
      </Checkbox>
      {later.value && <ScheduleInput value={when.value} onValue={(text) => (when.value = text)} />}
      <div class="mu-muted">
        A workflow runs only while Desktop is open on this computer.{' '}
        {later.value
          ? 'If a time is missed, it runs once when you are back.'
          : 'If you close it, the run goes on when you are back.'}
      </div>
    </FormDialog>
  )
}

export function workflowMenu(workflows: Workflows, room: Room): MenuItem {
  const { shelf } = workflows.schedules
  const { overlays, desktop } = room.services
  const failed = desktop.reportFailure('The change was not saved')
  const items = storedIn(room).map((stored): MenuItem => {
    const workflow = fromStored(stored)
    const broken = workflow instanceof Error
    const remove = async (): Promise<void> => {
      const title = `Delete ${broken ? 'this workflow' : workflow.name}?`
      const body = broken ? workflow.message : 'Its schedule ends too. The messages of its runs stay.'
      if (!(await overlays.confirm({ title, body, action: 'Delete', danger: true }))) return
      await deleteWorkflow(room, stored)
      if (!broken) await shelf.set(bookingKey(room, workflow))
    }
    const deletion = { label: 'Delete…', danger: true, run: () => void remove().catch(failed) }
    if (broken) return { label: 'Unreadable workflow', items: [deletion] }
    const key = bookingKey(room, workflow)
    const booked = shelf.all.value.get(key)
    const next = booked instanceof Error ? booked.message : booked && `next: ${describeMoment(booked.next)}`
    return {
      label: workflow.name,
      icon: booked && 'calendar',
      items: [
        { label: 'Run…', run: () => showRun(workflows, room, workflow) },
        { label: 'Schedule…', run: () => showRun(workflows, room, workflow, true) },
        ...(next ? [{ label: `End schedule (${next})`, run: () => void shelf.set(key).catch(failed) }] : []),
        { label: 'Edit…', run: () => showEditor(room, workflow) },
        deletion,
      ],
    }
  })
  items.push({ label: 'New workflow…', icon: 'add', run: () => showEditor(room) })
  return { label: 'Workflows', icon: 'list-ordered', disabled: room.lacks('workflows'), items }
}
