import { useSignal } from '@preact/signals'
import { useMemo } from 'preact/hooks'
import type { BotId } from '../../bots/bot'
import { profileNameFor } from '../../bots/profile-name'
import { messageOf } from '../../core/errors'
import type { Rooms } from '../../rooms/rooms'
import type { RoomTabs } from '../../rooms/view/tabs'
import type { Routines } from '../../routines/routines'
import { Checkbox, Field, Select, TextArea } from '../../ui/field'
import { FormDialog } from '../../ui/form-dialog'
import { type Loaded, useLoaded } from '../../ui/loaded'
import { Notice } from '../../ui/notice'
import { download, pickFiles } from '../../ui/transfer'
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

/** Why a team could not be read, or else what will differ from it. */
function Notices({ of: { value, error, reload } }: { of: Loaded<{ notes: string[] }> }) {
  const text = error ?? value?.notes.join('\n')
  if (!text) return null
  return (
    <div class="mu-team-notices">
      <Notice tone={error ? 'error' : 'warning'} action={error ? { label: 'Retry', run: reload } : undefined}>
        {text}
      </Notice>
    </div>
  )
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

interface ImportDialogProps {
  models: Models
  team: Team
  starter: boolean
  close(): void
}

function ImportDialog({ models, team, starter, close }: ImportDialogProps) {
  const { connections, desktop } = models.rooms.bots.services
  const options = connections.all.value.map(({ id, transport }) => ({ value: id, label: transport.label }))
  const machine = useSignal(options[0]?.value ?? '')
  const task = useSignal(team.rooms[0]?.workflows?.[0]?.task ?? '')
  const runNow = useSignal(starter)
  const doing = useSignal('')
  const job = useMemo(() => new TeamImport(models, team, machine.value), [machine.value])
  const plan = useLoaded(() => job.plan(), job)
  const submit = async (): Promise<void> => {
    const [room] = await job
      .run((text) => (doing.value = text))
      .catch((error: unknown) => {
        void plan.reload()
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
      disabled={!plan.value}
      progress={doing.value}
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
      <Notices of={plan} />
      <Contents team={team} plan={plan.value} />
      <div class="mu-muted">
        The bots start with your model, keys and approval rules.{' '}
        {starter || 'Read what a file tells them before you trust it.'}
      </div>
    </FormDialog>
  )
}

export function showExport(models: Models, name: string, members: readonly BotId[]): void {
  const read = () => gatherTeam(models, name, members).then((found) => ({ ...found, text: writeTeam(found.team) }))
  function ExportDialog({ close }: { close(): void }) {
    const gathered = useLoaded(read)
    const { value, error } = gathered
    const submit = async () => value && download(`${profileNameFor(name, [])}.team.json`, value.text)
    return (
      <FormDialog wide title={`Export ${name}`} action="Save file" disabled={!value} {...{ submit, close }}>
        <Notices of={gathered} />
        {value ? <Contents team={value.team} /> : error ? null : <div role="status">Reading…</div>}
        <div class="mu-muted">The file holds no keys, models, memory or history.</div>
      </FormDialog>
    )
  }
  models.rooms.bots.services.overlays.dialog((close) => <ExportDialog close={close} />)
}
