import { isoTime } from '../clock'

export type Schedule = { display: string } & (
  | { kind: 'once'; at: number }
  | { kind: 'interval'; minutes: number }
  | { kind: 'cron'; fields: number[][] }
)

const MINUTE = 60_000
const DAY = 1440 * MINUTE
const RANGES = [
  [0, 59],
  [0, 23],
  [1, 31],
  [1, 12],
  [0, 7],
] as const

function minutesIn(duration: string): number | undefined {
  const match = /^(\d+)\s*(m|mins?|minutes?|h|hrs?|hours?|d|days?)$/i.exec(duration.trim())
  return match ? Number(match[1]) * { m: 1, h: 60, d: 1440 }[match[2]![0]!.toLowerCase() as 'm'] : undefined
}

function expand(field: string, [min, max]: readonly [number, number], expression: string): number[] {
  return field.split(',').flatMap((part) => {
    const [, from, to, step] = /^(?:\*|(\d+)(?:-(\d+))?)(?:\/(\d+))?$/.exec(part) ?? [part, '-1']
    const first = Number(from ?? min)
    const last = Number(to ?? (from && !step ? from : max))
    const stride = Number(step ?? 1)
    if (first < min || last > max || first > last || !stride) {
      throw new Error(`Invalid cron expression '${expression}': out of range`)
    }
    return Array.from({ length: Math.floor((last - first) / stride) + 1 }, (_, index) => first + index * stride)
  })
}

/** Throws what `cron.manage` reports as its `error`. */
export function parseSchedule(input: string, bareDurationRepeats: boolean): Schedule {
  const text = input.trim()
  const every = /^every (.*)/i.exec(text)?.[1] ?? (bareDurationRepeats && minutesIn(text) ? text : undefined)
  if (every !== undefined) {
    const minutes = minutesIn(every)
    if (minutes === undefined) throw new Error(`Invalid duration: '${every}'. Use format like '30m', '2h', or '1d'`)
    return { kind: 'interval', minutes, display: `every ${minutes}m` }
  }
  const parts = text.split(/\s+/).slice(0, 5)
  if (parts.length === 5 && parts.every((part) => /^[\d*,/-]+$/.test(part))) {
    return { kind: 'cron', fields: parts.map((part, index) => expand(part, RANGES[index]!, text)), display: text }
  }
  if (/^\d{4}-\d\d-\d\d/.test(text)) {
    const full = text.length === 10 ? `${text}T00:00` : text
    const at = Date.parse(/(Z|[+-]\d\d:\d\d)$/.test(full) ? full : `${full}Z`)
    if (Number.isNaN(at)) throw new Error(`Invalid timestamp '${text}'`)
    if (at < Date.now() - 2 * MINUTE) {
      throw new Error(`Requested one-shot time ${isoTime(at)} is more than 120s in the past and cannot be scheduled.`)
    }
    return { kind: 'once', at, display: `once at ${full.slice(0, 16).replace('T', ' ')}` }
  }
  const delay = bareDurationRepeats ? text.replace(/^in /, '') : text
  const minutes = minutesIn(delay)
  if (minutes === undefined) throw new Error(`Invalid schedule '${text}'.`)
  return { kind: 'once', at: Date.now() + minutes * MINUTE, display: `once in ${delay}` }
}

export function nextRun(schedule: Schedule): number | null {
  const now = Date.now()
  if (schedule.kind === 'once') return schedule.at
  if (schedule.kind === 'interval') return now + schedule.minutes * MINUTE
  const [minutes, hours, days, months, weekdays] = schedule.fields as [number[], number[], number[], number[], number[]]
  const times = hours.flatMap((hour) => minutes.map((minute) => (hour * 60 + minute) * MINUTE)).sort((a, b) => a - b)
  // When both kinds of day are restricted, cron takes either.
  const either = days.length < 31 && weekdays.length < 7
  for (let day = now - (now % DAY); day < now + 8 * 366 * DAY; day += DAY) {
    const date = new Date(day)
    const onDay = days.includes(date.getUTCDate())
    const onWeekday = weekdays.some((weekday) => weekday % 7 === date.getUTCDay())
    if (!months.includes(date.getUTCMonth() + 1) || !(either ? onDay || onWeekday : onDay && onWeekday)) continue
    const time = times.find((offset) => day + offset > now)
    if (time !== undefined) return day + time
  }
  return null
}
