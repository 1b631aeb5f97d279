import { useSignal } from '@preact/signals'
import { useEffect, useMemo } from 'preact/hooks'
import { type BotId, splitBotId } from '../../bots/bot'
import { useAction } from '../../ui/action'
import { Checkbox, Field, Select, TextArea, TextInput } from '../../ui/field'
import { FormDialog } from '../../ui/form-dialog'
import { Notice } from '../../ui/notice'
import { MAX_PROMPT, TOO_LONG } from '../draft'
import { mayBeUnsafe, promptOf, type Routine, scheduleOf } from '../routine'
import { parseSchedule, wireForm } from '../schedule'
import { ScheduleInput } from '../schedule-input'
import { splitRoutine } from '../split'
import { describeSchedule } from '../words'
import { localTimestamp } from '../zone'
import type { Pane } from './pane'

interface DialogProps {
  pane: Pane
  bot: BotId
  routine?: Routine
  close(): void
}

export function openRoutineDialog(pane: Pane, bot: BotId, routine?: Routine): void {
  pane.routines.bots.services.overlays.dialog((close) => <RoutineDialog {...{ pane, bot, routine, close }} />)
}

/** A saved schedule as text for the box: in words where they read back as the same thing. */
function textOf(routine: Routine): string {
  const schedule = scheduleOf(routine)
  if (!schedule) return routine.schedule
  if (schedule.kind === 'once') return localTimestamp(schedule.at.getTime()).slice(0, 16).replace('T', ' at ')
  const words = describeSchedule(schedule)
  const reading = parseSchedule(words, new Date())
  return reading.kind !== 'unclear' && describeSchedule(reading) === words ? words : wireForm(schedule)
}

function RoutineDialog({ pane, routine, close, ...props }: DialogProps) {
  const { routines, rooms } = pane
  const { roster } = routines.bots
  const first = useMemo(
    () => ({
      bot: props.bot,
      text: (routine && promptOf(routine)) ?? '',
      /** Undefined while the schedule is still taken from `text`. */
      when: routine && textOf(routine),
      title: routine?.title ?? '',
      limit: routine?.limit && !routine.schedule.startsWith('once') ? `${routine.limit}` : '',
      continuity: routine?.continuity ?? false,
      room: routine?.room ?? '',
      toBotChat: true,
    }),
    [],
  )
  const form = useSignal(first)
  const set = (change: Partial<typeof first>): void => {
    form.value = { ...form.value, ...change }
  }
  const { bot, text, title, limit, continuity, room, toBotChat } = form.value
  const split = form.value.when === undefined && text.length <= MAX_PROMPT ? splitRoutine(text, new Date()) : undefined
  const when = form.value.when ?? split?.when ?? ''
  const prompt = split?.task ?? text
  const cut = routine && promptOf(routine) === undefined

  const recover = useAction(async () => {
    const whole = cut && !mayBeUnsafe(routine) && (await routines.wholePrompt(routine))
    if (!whole || form.peek().text) return
    first.text = whole
    set({ text: whole })
  })
  useEffect(() => recover.run(), [])

  const save = async (): Promise<void> => {
    const changed = <K extends keyof typeof first>(key: K) =>
      form.value[key] === first[key] ? undefined : form.value[key]
    if (text.length > MAX_PROMPT && changed('text')) throw new Error(TOO_LONG)
    const schedule = routine && when === first.when ? undefined : parseSchedule(when, new Date())
    if (schedule?.kind === 'unclear') throw new Error(schedule.reason)
    const most = changed('limit') === undefined ? undefined : Number(limit)
    if (routine) {
      const replaced = cut && !text.trim() ? undefined : changed('text')
      const changes = { title: changed('title'), continuity: changed('continuity') }
      await routines.edit(routine, { ...changes, prompt: replaced, schedule, limit: most, room })
    } else if (schedule) {
      await routines.create(bot, { title, prompt, schedule, limit: most, continuity, room, toBotChat })
      routines.show(pane.everyBot.peek() ? undefined : bot)
    }
  }

  const taskHint = !cut
    ? split?.when && `Task: ${prompt}`
    : first.text
      ? 'As in its last run. It is saved only if you change it.'
      : `Hermes gives only a cut preview: “${routine.preview}…”. Leave this empty to keep the task, or replace it whole.`
  const lacksContinuity = routines.lacksContinuity(bot)
  const { connectionId } = splitBotId(bot)
  const zone = routines.zoneOf(routine?.store ?? bot)
  const delivers = roster.machine(connectionId)?.connection.detected.value?.runsEveryRoutine
  const seats = rooms.all.value
    .map(({ definition }) => definition.value)
    .filter((each) => each.members.includes(bot) || each.id === room)
  return (
    <FormDialog
      title={`${routine ? 'Edit routine of' : 'New routine for'} ${roster.titleOf(bot)}`}
      action={routine ? 'Save' : 'Create'}
      unsaved={text !== first.text}
      submit={save}
      close={close}
    >
      <Field label={routine ? 'Task' : 'What and when'} hint={taskHint} error={recover.error}>
        <TextArea
          value={text}
          onValue={(text) => set({ text })}
          placeholder={routine ? '' : 'Summarize my inbox every weekday at 7:45'}
        />
      </Field>
      <ScheduleInput value={when} onValue={(when) => set({ when, text: prompt })} zone={zone} />
      {zone === undefined && connectionId !== 'local' && (
        <Notice tone="info">That machine may be in another time zone.</Notice>
      )}
      <div class="mu-routine-options">
        <Field label="Name">
          <TextInput value={title} onValue={(title) => set({ title })} placeholder="From the task" maxLength={60} />
        </Field>
        <Field label="Run limit">
          <TextInput value={limit} onValue={(limit) => set({ limit })} placeholder="None" inputMode="numeric" />
        </Field>
        {!routine && pane.everyBot.value && (
          <Field label="Bot">
            <Select
              value={bot}
              options={roster.bots.value.map(({ id, title }) => ({ value: id, label: title }))}
              onChange={(bot) => set({ bot, room: '' })}
            />
          </Field>
        )}
        {seats.length > 0 && (
          <Field label="Report into">
            <Select
              value={room}
              options={[{ value: '', label: 'No room' }, ...seats.map(({ id, name }) => ({ value: id, label: name }))]}
              onChange={(room) => set({ room })}
            />
          </Field>
        )}
      </div>
      <Checkbox checked={continuity} disabled={Boolean(lacksContinuity)} onChange={(continuity) => set({ continuity })}>
        Each run sees the last one’s result. {lacksContinuity}
      </Checkbox>
      {delivers && !routine && (
        <Checkbox checked={toBotChat} onChange={(toBotChat) => set({ toBotChat })}>
          Send results to the Bot Chat, which costs a turn.
        </Checkbox>
      )}
    </FormDialog>
  )
}
