import { listOf, plural } from '../core/text'
import { type Fields, MONTHS, readCron, type Schedule, stepOf, stretchesOf, WEEKDAYS } from './cron'
import { describeMoment } from './zone'

const two = (value: number): string => `${value}`.padStart(2, '0')
export const clockTime = (time = 0): string => `${two(Math.floor(time / 60))}:${two(time % 60)}`
const ordinal = (day: number): string =>
  `${day}${(day < 11 || day > 13 ? ['', 'st', 'nd', 'rd'][day % 10] : '') || 'th'}`

function gap(minutes: number): string {
  const units = { week: 10_080, day: 1440, hour: 60, minute: 1 }
  // "Every day" would suggest a time of day, which a gap does not keep.
  const fits = (size: number): boolean => minutes % size === 0 && (size < 1440 || minutes > size)
  const [unit = '', size = 1] = Object.entries(units).find(([, size]) => fits(size)) ?? []
  return `Every ${minutes === size ? unit : plural(minutes / size, unit)}`
}

const named = (values: number[], name: (value: number) => string | undefined): string =>
  listOf(stretchesOf(values).map((stretch) => stretch.map(name).join(' to ')))

function describeCron([minutes, hours, days, months, weekdays]: Fields): string {
  const times = hours.flatMap((hour) => minutes.map((minute) => hour * 60 + minute))
  const step = times.length > 4 && stepOf(times)
  const week =
    { '1,2,3,4,5': 'weekdays', '0,6': 'weekends' }[`${weekdays}`] ?? named(weekdays, (day) => `${WEEKDAYS[day]}s`)
  const month = months.length < 12 && named(months, (each) => MONTHS[each - 1])
  const date = days.length < 31 && `on the ${named(days, ordinal)} of ${month || 'every month'}`
  const onDays = [date, weekdays.length < 7 && `on ${week}${month ? ` in ${month}` : ''}`]
    .filter(Boolean)
    .join(', and ')
  const when = onDays || (month ? `every day in ${month}` : '')
  if (times.length <= 6 && !step) {
    return `${(when || 'every day').replace(/^./, (first) => first.toUpperCase())} at ${listOf(times.map(clockTime))}`
  }
  const atMinutes = `at ${listOf(minutes.map((minute) => `:${two(minute)}`))}`
  const allDay = step ? step * times.length === 1440 : hours.length === 24
  const window = `from ${clockTime(times[0])} to ${clockTime(times.at(-1))}`
  const often =
    step && allDay && step >= 60
      ? `${gap(step)} ${step === 60 || !hours[0] ? atMinutes : `starting at ${clockTime(times[0])}`}`
      : step
        ? `${gap(step)} ${allDay ? (times[0] ? `starting at :${two(times[0])}` : '') : window}`
        : `${allDay ? 'Every hour' : `In the hours ${named(hours, two)}`} ${atMinutes}`
  return `${often.trim()} ${when}`.trim()
}

/** "On weekdays at 07:45". Cron that cannot be read stays as it is. */
export function describeSchedule(schedule: Schedule): string {
  if (schedule.kind === 'once') return `Once, on ${describeMoment(schedule.at.getTime())}`
  if (schedule.kind === 'interval') return gap(schedule.minutes)
  const fields = readCron(schedule.expression)
  return fields ? describeCron(fields) : schedule.expression
}
