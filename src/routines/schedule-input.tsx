import { useSignal } from '@preact/signals'
import { useMemo } from 'preact/hooks'
import { Button, IconButton } from '../ui/button'
import { Field, Select, TextInput } from '../ui/field'
import { type Fields, nextRuns, readCron, WEEKDAYS } from './cron'
import { parseSchedule } from './schedule'
import { clockTime, describeSchedule } from './words'
import { describeMoment, type Zone, zoneName } from './zone'
import './schedule-input.css'

interface ScheduleInputProps {
  /** Words or cron. `parseSchedule` turns it into what is saved. */
  value: string
  onValue: (text: string) => void
  label?: string
  /** From `routines.zoneOf`. */
  zone?: Zone
}

/** A box for a schedule with a picker beside it, and below it the meaning, the time zone and the next three runs. */
export function ScheduleInput({ value, onValue, label = 'When', zone }: ScheduleInputProps) {
  const picking = useSignal(false)
  const { reading, runs } = useMemo(() => {
    const reading = parseSchedule(value, new Date())
    return { reading, runs: reading.kind === 'unclear' ? [] : nextRuns(reading, Date.now(), zone) }
  }, [value, zone])
  const meaning =
    reading.kind === 'unclear' ? (
      <span class={value.trim() && 'mu-schedule-unclear'}>{reading.reason}</span>
    ) : (
      <>
        <strong>{reading.kind === 'once' ? 'Once' : describeSchedule(reading)}</strong>
        {` · ${zoneName(reading.kind === 'cron' ? zone : undefined)} time`}
        {runs.map((at) => (
          <div key={at}>{describeMoment(at, zone)}</div>
        ))}
      </>
    )
  return (
    <div class="mu-schedule mu-stack">
      <Field label={label} hint={<div role="status">{meaning}</div>}>
        <div class="mu-row">
          <TextInput value={value} onValue={onValue} placeholder="In words, or cron" />
          <IconButton
            icon="calendar"
            label="Pick a schedule"
            aria-expanded={picking.value}
            onClick={() => (picking.value = !picking.value)}
          />
        </div>
      </Field>
      {picking.value && (
        <Picker onValue={onValue} from={reading.kind === 'cron' ? readCron(reading.expression) : undefined} />
      )}
    </div>
  )
}

const REPEATS = ['Weekly', 'Monthly', 'Every', 'Once'].map((value) => ({ value, label: value }))
const UNITS = ['minutes', 'hours', 'days'].map((value) => ({ value, label: value }))

/** It writes words into the box, so that there is one meaning and it is always on show. */
function Picker({ onValue, from }: Pick<ScheduleInputProps, 'onValue'> & { from?: Fields }) {
  const [[minute = 0] = [], [hour = 9] = [], , , weekdays] = from ?? []
  const state = useSignal({
    repeat: 'Weekly',
    days: WEEKDAYS.filter((_, day) => weekdays?.includes(day)),
    time: clockTime(hour * 60 + minute),
    number: '1',
    unit: 'hours',
    date: '',
  })
  const { repeat, days, unit } = state.value
  const pick = (change: Partial<typeof state.value>): void => {
    state.value = { ...state.value, ...change }
    const { repeat, days, time, number, unit, date } = state.value
    const week = days.length % 7 === 0 ? 'day' : WEEKDAYS.filter((day) => days.includes(day)).join(', ')
    const when = { Weekly: `every ${week}`, Monthly: `every month on day ${number}`, Once: date }[repeat]
    onValue(when === undefined ? `every ${number} ${unit}` : `${when} at ${time}`.trim())
  }
  const input = (type: 'time' | 'number' | 'date', label: string) => (
    <TextInput type={type} aria-label={label} value={state.value[type]} onValue={(text) => pick({ [type]: text })} />
  )
  return (
    <div class="mu-schedule-picker mu-row">
      <Select aria-label="Repeat" value={repeat} options={REPEATS} onChange={(repeat) => pick({ repeat })} />
      {repeat === 'Once'
        ? input('date', 'Date')
        : repeat !== 'Weekly' && input('number', repeat === 'Every' ? 'Gap' : 'Day')}
      {repeat === 'Every' ? (
        <Select aria-label="Unit" value={unit} options={UNITS} onChange={(unit) => pick({ unit })} />
      ) : (
        input('time', 'Time')
      )}
      {repeat === 'Weekly' && (
        <div class="mu-row">
          {WEEKDAYS.map((day) => {
            const on = days.includes(day)
            const toggle = (): void => pick({ days: on ? days.filter((other) => other !== day) : [...days, day] })
            return (
              <Button key={day} kind={on ? 'primary' : 'plain'} aria-pressed={on} onClick={toggle}>
                {day.slice(0, 3)}
              </Button>
            )
          })}
        </div>
      )}
    </div>
  )
}
