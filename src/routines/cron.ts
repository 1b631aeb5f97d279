import { offsetAt, type Zone } from './zone'

export type Schedule =
  { kind: 'cron'; expression: string } | { kind: 'interval'; minutes: number } | { kind: 'once'; at: Date }

/** The values of minute, hour, day of the month, month and weekday. Sunday is 0. */
export type Fields = [number[], number[], number[], number[], number[]]

export const WEEKDAYS = 'Sunday Monday Tuesday Wednesday Thursday Friday Saturday'.split(' ')
export const MONTHS = 'January February March April May June July August September October November December'.split(' ')

const BOUNDS = [
  [0, 59],
  [0, 23],
  [1, 31],
  [1, 12],
  [0, 6],
] as const
const MINUTE = 60_000
const DAY = 1440 * MINUTE

export function range(from: number, to: number, step = 1): number[] {
  return Array.from({ length: Math.floor((to - from) / step) + 1 }, (_, index) => from + index * step)
}

const sorted = (values: number[]): number[] => [...new Set(values)].sort((a, b) => a - b)

/** Undefined unless it is numeric five-field cron. */
export function readCron(expression: string): Fields | undefined {
  const parts = expression.trim().split(/\s+/)
  const fields = BOUNDS.map(([min, max], index) =>
    (parts[index] ?? '').split(',').flatMap((part) => {
      const [whole, from, to, step] = /^(?:\*|(\d+)(?:-(\d+))?)(?:\/([1-9]\d*))?$/.exec(part) ?? []
      const first = Number(from ?? min)
      const last = Number(to ?? (from && !step ? from : max))
      const weekday = index === 4
      if (!whole || Number(step) > max + 1 || first < min || first > last || last > (weekday ? 7 : max))
        return [Number.NaN]
      return range(first, last, Number(step ?? 1)).map((value) => (weekday ? value % 7 : value))
    }),
  )
  return parts.length === 5 && !fields.flat().some(Number.isNaN) ? (fields.map(sorted) as Fields) : undefined
}

/** Stretches of three or more neighbours as `[first, last]`, and the rest as `[value]`. */
export function stretchesOf(values: number[]): number[][] {
  const stretches: number[][] = []
  for (const value of values) {
    const last = stretches.at(-1)
    if (last?.at(-1) === value - 1) last.push(value)
    else stretches.push([value])
  }
  return stretches.flatMap((all) => (all.length > 2 ? [[Math.min(...all), Math.max(...all)]] : all.map((one) => [one])))
}

/** The gap between three or more evenly spaced values. */
export function stepOf(values: number[]): number | undefined {
  const [first = 0, second = 0] = values
  const even = values.length > 2 && values.every((value, index) => value === first + index * (second - first))
  return even ? second - first : undefined
}

export function cronOf(fields: Fields): string {
  return BOUNDS.map(([min, max], index) => {
    const values = sorted(fields[index] ?? [])
    if (values.length > max - min) return '*'
    // Schedulers disagree on what a step means among days, so only times get one.
    const step = index < 2 ? (stepOf(values) ?? 1) : 1
    if (step > 1)
      return `${values[0] === 0 && values.length * step > max ? '*' : `${values[0]}-${values.at(-1)}`}/${step}`
    return stretchesOf(values).map((stretch) => stretch.join('-'))
  }).join(' ')
}

/** The next runs, in milliseconds. Cron counts by the clocks of `zone`, which is this computer's unless given. */
export function nextRuns(schedule: Schedule, now: number, zone?: Zone, count = 3): number[] {
  if (schedule.kind === 'once') return [schedule.at.getTime()]
  if (schedule.kind === 'interval') return range(1, count).map((index) => now + index * schedule.minutes * MINUTE)
  const fields = readCron(schedule.expression)
  if (!fields) return []
  const [minutes, hours, days, months, weekdays] = fields
  // When both kinds of day are restricted, cron takes either.
  const either = days.length < 31 && weekdays.length < 7
  const wallNow = now + offsetAt(now, zone) * MINUTE
  const runs: number[] = []
  for (let day = wallNow - (wallNow % DAY); day < wallNow + 13 * 366 * DAY; day += DAY) {
    const date = new Date(day)
    const matches = Number(days.includes(date.getUTCDate())) + Number(weekdays.includes(date.getUTCDay()))
    if (!months.includes(date.getUTCMonth() + 1) || matches < (either ? 1 : 2)) continue
    for (const wall of hours.flatMap((hour) => minutes.map((minute) => day + (hour * 60 + minute) * MINUTE))) {
      if (wall <= wallNow) continue
      const at = wall - offsetAt(wall - offsetAt(wall, zone) * MINUTE, zone) * MINUTE
      if (at > (runs.at(-1) ?? now) && runs.push(at) === count) return runs
    }
  }
  return runs
}
