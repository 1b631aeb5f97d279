import { useSignal } from '@preact/signals'
import { sameData } from '../../core/data'
import type { Room } from '../../rooms/room'
import { namesOf } from '../../rooms/wording'
import { Button, IconButton } from '../../ui/button'
import { Checkbox, Field, TextArea, TextInput } from '../../ui/field'
import { FormDialog } from '../../ui/form-dialog'
import { MAX_STAGE_BOTS, MAX_STAGES, memberNamed, type Stage, saveWorkflow, seatName, type Workflow } from './workflow'

const BLANK: Stage = { name: '', bots: [], instruction: '' }

export function showEditor(room: Room, workflow?: Workflow): void {
  const initial = workflow ?? { id: room.services.newId(), name: '', stages: [BLANK] }
  room.services.overlays.dialog((close) => <Editor room={room} initial={initial} close={close} />)
}

function Editor({ room, initial, close }: { room: Room; initial: Workflow; close(): void }) {
  const draft = useSignal(initial)
  const { name, task = '', stages } = draft.value
  const { members } = room.definition.value
  const edit = (change: Partial<Workflow>) => (draft.value = { ...draft.value, ...change })
  const submit = async (): Promise<void> => {
    const named = stages.map((stage, at) => {
      const bots = stage.bots.filter((bot) => memberNamed(members, bot))
      if (bots.length === 0) throw new Error(`Choose who works on stage ${at + 1}.`)
      return { ...stage, bots }
    })
    await saveWorkflow(room, { ...draft.value, stages: named })
  }
  return (
    <FormDialog
      wide
      title={initial.name ? 'Edit workflow' : 'New workflow'}
      action="Save"
      unsaved={!sameData(draft.value, initial)}
      submit={submit}
      close={close}
    >
      <Field label="Workflow name">
        <TextInput value={name} onValue={(name) => edit({ name })} />
      </Field>
      <Field label="Usual task" hint="Optional. You can change it for each run.">
        <TextArea rows={1} value={task} onValue={(task) => edit({ task: task || undefined })} />
      </Field>
      {stages.map((stage, at) => {
        const change = (part: Partial<Stage>) => edit({ stages: stages.with(at, { ...stage, ...part }) })
        const others = stages.toSpliced(at, 1)
        const chosen = members.filter((id) => stage.bots.some((bot) => memberNamed(members, bot) === id))
        const choose = (ids: string[]) => change({ bots: ids.map((id) => seatName(members, id)) })
        return (
          <fieldset key={at} class="mu-team-card mu-stack" aria-label={`Stage ${at + 1}`}>
            <div class="mu-row">
              <b>{at + 1}</b>
              <TextInput
                aria-label="Stage name"
                placeholder="Stage name"
                value={stage.name}
                onValue={(name) => change({ name })}
              />
              <IconButton
                icon="arrow-up"
                label="Move up"
                disabled={at === 0}
                onClick={() => edit({ stages: others.toSpliced(at - 1, 0, stage) })}
              />
              <IconButton
                icon="trash"
                label="Remove stage"
                disabled={others.length === 0}
                onClick={() => edit({ stages: others })}
              />
            </div>
            <TextArea
              aria-label="Instruction"
              placeholder="Instruction"
              value={stage.instruction}
              onValue={(instruction) => change({ instruction })}
            />
            <div class="mu-team-wrap mu-row">
              {members.map((id) => (
                <Checkbox
                  key={id}
                  checked={chosen.includes(id)}
                  disabled={chosen.length >= MAX_STAGE_BOTS && !chosen.includes(id)}
                  onChange={(on) => choose(on ? [...chosen, id] : chosen.filter((other) => other !== id))}
                >
                  {namesOf(room, [id])}
                </Checkbox>
              ))}
            </div>
            <Checkbox checked={stage.signOff === true} onChange={(signOff) => change({ signOff })}>
              Wait for my sign-off
            </Checkbox>
          </fieldset>
        )
      })}
      <div class="mu-row">
        <Button icon="add" disabled={stages.length >= MAX_STAGES} onClick={() => edit({ stages: [...stages, BLANK] })}>
          Add stage
        </Button>
        <span class="mu-muted">A stage’s bots work at once, and get the results of the stages before it.</span>
      </div>
    </FormDialog>
  )
}
