import { addDays } from 'date-fns/addDays'
import { addMonths } from 'date-fns/addMonths'
import { cronOf, range, type Schedule } from '../cron'
import type { Facts } from './clauses'
import { readTimes, readWindow } from './times'
import { refuse } from './tokens'

const TIME_NEEDED = 'At what time? Add one, such as “at 9am”.'
const ONCE_OR_NOT = 'Once, or again and again? Add “every” or a date.'
const UNEVEN = 'Hermes cannot hold those times. Use the same minutes in each hour, or two routines.'

/** What the facts mean together. Anything that is missing, left over or in conflict is refused. */
export function meaningOf(facts: Facts, now: Date): Schedule {
  const { once, repeats, days, months, minutes } = facts
  if (once && repeats) refuse(ONCE_OR_NOT)
  if (once || (!repeats && days?.length === 1 && months?.length === 1)) return { kind: 'once', at: moment(facts, now) }
  // "The 1st and 15th" come round again, but "3 and 4 March" may be this year's.
  const several = days && (months ?? days).length > 1
  if (!repeats && !minutes && !several) refuse(facts.times ? ONCE_OR_NOT : TIME_NEEDED)
  return interval(facts) ?? calendar(facts)
}

const statesOnly = (facts: Facts, allowed: string): boolean =>
  Object.keys(facts).every((key) => `periods repeats once ${allowed}`.split(' ').includes(key))

export function future(at: Date, now: Date): Date {
  return at > now ? at : refuse(Number.isNaN(at.getTime()) ? 'There is no such date.' : 'That time has passed.')
}

function moment(facts: Facts, now: Date): Date {
  const { delay, weekdays, days, months, year, part } = facts
  const from = delay ? addDays(addMonths(now, delay.months), delay.days) : now
  if (delay && statesOnly(facts, 'delay')) {
    return new Date(from.getTime() + delay.minutes * 60_000)
  }
  const [time, ...more] = readTimes(facts.times ?? refuse(TIME_NEEDED), part, true)
  const several = more.length || [weekdays, days, months].some((values) => values && values.length > 1)
  const known = statesOnly(facts, `times part ${delay ? 'delay named' : 'weekdays next days months year'}`)
  if (time === undefined || several || !known || delay?.minutes || (months && !days)) {
    refuse('A single run needs one day and one time.')
  }
  const small = part === 'night' && time < 360
  const tonight = delay && !delay.days && !delay.months && (small || /midnight/.test(facts.times ?? ''))
  if (!tonight && (delay || weekdays) && (small || time === 0)) refuse('Which night? Give the date and the time.')
  const first = year ? new Date(year, 0) : addDays(from, Number(Boolean(tonight || facts.next)))
  // Eight years hold a 29 February.
  for (let ahead = 0; ahead < (delay ? 1 : year ? 366 : 2930); ahead++) {
    const at = addDays(first, ahead)
    at.setHours(0, time, 0, 0)
    if (days?.[0] !== (days && at.getDate()) || months?.[0] !== (months && at.getMonth() + 1)) continue
    if (weekdays && weekdays[0] !== at.getDay()) {
      if (months && at > now) refuse('That date is on another day of the week.')
      continue
    }
    if (at <= now && !delay && !year) continue
    if (at.getHours() * 60 + at.getMinutes() !== time) refuse('The clocks skip that time on that day.')
    if (facts.next && (at.getDay() || 7) > (now.getDay() || 7)) refuse('This week or the next? Give the date.')
    return future(at, now)
  }
  return refuse('There is no such date.')
}

function interval(facts: Facts): Schedule | undefined {
  const { periods, step, count } = facts
  if (!statesOnly(facts, 'step count')) return undefined
  if (step)
    return !count && periods.size === Number(periods.has('day')) ? { kind: 'interval', minutes: step } : undefined
  const even = count?.[1] === 'hour' && periods.size === 1 && 60 % count[0] === 0
  return even ? { kind: 'interval', minutes: 60 / count[0] } : undefined
}

function calendar(facts: Facts): Schedule {
  const { periods, days, count, monthStep, notWeekdays, notMonths } = facts
  const without = (all: number[], some?: number[]): number[] => all.filter((value) => !some?.includes(value))
  const weekdays = without(facts.weekdays ?? range(0, 6), notWeekdays)
  const months = without(facts.months ?? range(1, 12, monthStep), notMonths)
  const someDays = weekdays.length < 7
  const daily = periods.has('day') || facts.step
  if (days && someDays) refuse('Hermes cannot combine a weekday with a day of the month.')
  if (periods.has('week') && !facts.weekdays && !daily) refuse('On which day of the week?')
  if (periods.has('year') && !facts.months && !daily) refuse('In which month?')
  if ((periods.has('month') || periods.has('year') || monthStep) && !days && (monthStep || !periods.has('day'))) {
    refuse('On which day of the month?')
  }
  if (facts.months && (monthStep || (!days && !someDays && !daily && !facts.part))) refuse('On which days?')

  const times = [...new Set(timesOfDay(facts, someDays || Boolean(days)))]
  const [minutes, hours] = gridOf(times) ?? refuse(UNEVEN)
  if (count) {
    const perDay = times.length
    const perMonth = perDay * (days?.length ?? 0)
    const runs = { hour: minutes.length, day: perDay, week: perDay * weekdays.length, month: perMonth }[count[1]]
    if ((runs ?? perMonth * months.length) !== count[0]) refuse(`Name each of the ${count[0]} times.`)
  }
  if (!weekdays.length || !months.length) refuse('That leaves no day to run on.')
  return { kind: 'cron', expression: cronOf([minutes, hours, days ?? range(1, 31), months, weekdays]) }
}

/** Cron runs at each of its minutes in each of its hours, so only such a grid of times can be said. */
function gridOf(times: number[]): [number[], number[]] | undefined {
  const minutes = [...new Set(times.map((time) => time % 60))]
  const hours = [...new Set(times.map((time) => Math.floor(time / 60) % 24))]
  return times.length && minutes.length * hours.length === times.length ? [minutes, hours] : undefined
}

function timesOfDay(facts: Facts, someDays: boolean): number[] {
  const { part, minutes, window, startHour, count } = facts
  const step = facts.step ?? (minutes ? 60 : count?.[1] === 'hour' ? 60 / count[0] : undefined)
  if (step && step > 1440) refuse('A gap that long has no fixed time. Say only the gap, or name days.')
  if (facts.times) {
    const times = readTimes(facts.times, part, false).sort((a, b) => a - b)
    const [first = 0] = times
    const agrees = !step || `${range(first % step, 1439, step)}` === `${times}`
    if (!agrees || window || minutes || facts.start || startHour !== undefined) refuse(UNEVEN)
    if (part === 'night' && someDays && first < 360) refuse('That is after midnight. Name the day that it falls on.')
    return times
  }
  if (!step || step === 1440) return refuse(window ? 'How often in that period?' : TIME_NEEDED)
  if (!Number.isInteger(step) || (part && !window)) refuse('Between which times?')
  if (window && (facts.start || startHour !== undefined)) refuse(UNEVEN)
  const [start = (startHour ?? 0) * 60] = facts.start ? readTimes(facts.start, part, false) : []
  // From a later start it may go on through the night or begin anew each day.
  if (facts.start && start >= step) refuse('Until what time? Say it as “from 9am to 5pm”.')
  if (!window && 1440 % step) refuse(`A day does not divide into gaps of ${step} minutes. Say only the gap.`)
  const [from, to] = window ? readWindow(window, part) : [start, 1439]
  if (to > 1440 && someDays) refuse('Make a routine for each side of midnight.')
  const offsets = minutes && (step < 60 ? [Math.min(...minutes) % step] : minutes)
  const starts = offsets?.map((offset) => from - (from % 60) + offset) ?? [from]
  const times = starts.flatMap((first) => range(first, to === 1440 && someDays ? 1439 : to, step))
  const within = times.filter((time) => time >= from)
  if (minutes?.some((minute) => !within.some((time) => time % 60 === minute))) refuse(UNEVEN)
  // The closing time itself is left out where cron has no way to include it.
  return gridOf(within) ? within : within.filter((time) => time !== to)
}
