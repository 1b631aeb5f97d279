import { signal, useSignal } from '@preact/signals'
import { useEffect, useMemo } from 'preact/hooks'
import type { BotId } from '../../bots/bot'
import { profileNameFor } from '../../bots/profile-name'
import { messageOf } from '../../core/errors'
import type { Rooms } from '../../rooms/rooms'
import type { RoomTabs } from '../../rooms/view/tabs'
import type { Routines } from '../../routines/routines'
import { Checkbox, Field, Select, TextArea } from '../../ui/field'
import { Notice } from '../../ui/notice'
import { download, pickFiles } from '../../ui/transfer'
import { FormDialog } from '../form-dialog'
import type { Runs } from '../workflows/runs'
import { soundWorkflows } from '../workflows/workflow'
import { Contents } from './contents'
import { gatherTeam } from './export'
import { TeamImport } from './import'
import type { Team } from './team'
import { readTeamFile, writeTeam } from './team-file'

export interface Models {
  rooms: Rooms
  routines: Routines
  tabs: RoomTabs
  runs: Runs
}

/** What `read` gives, read again whenever `key` changes, and the notices that go with it. */
function useReading<T extends { notes: string[] }>(read: () => Promise<T>, key: unknown) {
  const state = useMemo(() => signal<{ value?: T; error?: string }>({}), [key])
  const again = (): void =>
    void read()
      .then(
        (value) => ({ value }),
        (error) => ({ error: messageOf(error) }),
      )
      .then((next) => (state.value = next))
  useEffect(again, [key])
  const { value, error } = state.value
  const notices = (
    <div class="mu-team-notices mu-stack">
      {error && (
        <Notice tone="error" action={{ label: 'Retry', run: again }}>
          {error}
        </Notice>
      )}
      {value?.notes.map((note) => (
        <Notice key={note} tone="warning">
          {note}
        </Notice>
      ))}
    </div>
  )
  return { value, error, notices, again }
}

export async function importFile(models: Models): Promise<void> {
  const [file] = await pickFiles('.json,application/json')
  if (!file) return
  const failed = models.rooms.bots.services.desktop.reportFailure(`${file.name} was not imported`)
  await readTeamFile(file).then((team) => showImport(models, team), failed)
}

/** A starter team offers to run its workflow at once. A file, which anyone may have written, never does. */
export function showImport(models: Models, team: Team, starter = false): void {
  models.rooms.bots.services.overlays.dialog((close) => <ImportDialog {...{ models, team, starter, close }} />)
}

function ImportDialog({
  models,
  team,
  starter,
  close,
}: {
  models: Models
  team: Team
  starter: boolean
  close(): void
}) {
  const { connections, desktop } = models.rooms.bots.services
  const options = connections.all.value.map(({ id, transport }) => ({ value: id, label: transport.label }))
  const machine = useSignal(options[0]?.value ?? '')
  const task = useSignal(team.rooms[0]?.workflows?.[0]?.task ?? '')
  const runNow = useSignal(starter)
  const doing = useSignal('')
  const job = useMemo(() => new TeamImport(models, team, machine.value), [machine.value])
  const { value: plan, notices, again } = useReading(() => job.plan(), job)
  const submit = async (): Promise<void> => {
    const [room] = await job
      .run((text) => (doing.value = text))
      .catch((error: unknown) => {
        again()
        // The dialog may have been closed meanwhile.
        desktop.toast({ kind: 'error', title: `${team.name} is not complete`, message: messageOf(error) })
        throw error
      })
      .finally(() => (doing.value = ''))
    if (!room || desktop.lacksRooms) return desktop.toast({ kind: 'success', message: `${team.name} is ready.` })
    models.tabs.open(room)
    const [workflow] = soundWorkflows(room)
    if (runNow.value && workflow) {
      await models.runs.start(room, workflow, task.value).catch(desktop.reportFailure('The workflow did not start'))
    }
  }
  return (
    <FormDialog
      wide
      title={team.name}
      action={runNow.value ? 'Create and run' : 'Create'}
      disabled={!plan}
      beside={
        <span class="mu-muted" role="status">
          {doing.value}
        </span>
      }
      {...{ submit, close }}
    >
      {team.description}
      {starter && (
        <>
          {runNow.value && (
            <Field label="First task" hint="Keep this example, or write your own. A run needs Desktop open.">
              <TextArea value={task.value} onValue={(text) => (task.value = text)} />
            </Field>
          )}
          <Checkbox checked={runNow.value} onChange={(on) => (runNow.value = on)}>
            Run the workflow now
          </Checkbox>
        </>
      )}
      {options.length > 1 && (
        <Field label="Create on">
          <Select
            value={machine.value}
            options={options}
            disabled={doing.value !== ''}
            onChange={(id) => (machine.value = id)}
          />
        </Field>
      )}
      <Contents team={team} plan={plan} />
      {notices}
      <div class="mu-muted">
        The bots start with your model, keys and approval rules.{' '}
        {starter || 'Read what a file tells them before you trust it.'}
      </div>
    </FormDialog>
  )
}

export function showExport(models: Models, name: string, members: readonly BotId[]): void {
  const read = async () => {
    const gathered = await gatherTeam(models, name, members)
    return { ...gathered, text: writeTeam(gathered.team) }
  }
  function ExportDialog({ close }: { close(): void }) {
    const { value, error, notices } = useReading(read, name)
    const submit = async () => value && download(`${profileNameFor(name, [])}.team.json`, value.text)
    return (
      <FormDialog wide title={`Export ${name}`} action="Save file" disabled={!value} {...{ submit, close }}>
        {value ? <Contents team={value.team} /> : error ? null : <div role="status">Reading…</div>}
        {notices}
        <div class="mu-muted">The file holds no keys, models, memory or history.</div>
      </FormDialog>
    )
  }
  models.rooms.bots.services.overlays.dialog((close) => <ExportDialog close={close} />)
}
