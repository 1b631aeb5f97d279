import { signal } from '@preact/signals'
import { useLayoutEffect } from 'preact/hooks'

const MINUTE = 60_000
const ticks = signal(0)
let readers = 0
let timer: ReturnType<typeof setInterval> | undefined

/** The present time. The component renders again each minute, on one timer that runs only while it has readers. */
function useNow(): Date {
  useLayoutEffect(() => {
    if (readers++ === 0) timer = setInterval(() => ticks.value++, MINUTE)
    return () => {
      if (--readers === 0) clearInterval(timer)
    }
  }, [])
  void ticks.value
  return new Date()
}

// Making a formatter costs far more than using one, and a roster shows hundreds of times.
const formatters = new Map<string, Intl.DateTimeFormat>()
function format(date: Date, options: Intl.DateTimeFormatOptions): string {
  const key = JSON.stringify(options)
  const formatter = formatters.get(key) ?? new Intl.DateTimeFormat(undefined, options)
  formatters.set(key, formatter)
  return formatter.format(date)
}

function dayOptions(date: Date, now: Date): Intl.DateTimeFormatOptions {
  return { month: 'short', day: 'numeric', year: date.getFullYear() === now.getFullYear() ? undefined : 'numeric' }
}

function age(date: Date, now: Date): string {
  const minutes = Math.floor((now.getTime() - date.getTime()) / MINUTE)
  if (minutes < 1) return 'now'
  if (minutes < 60) return `${minutes}m`
  if (minutes < 1440) return `${Math.floor(minutes / 60)}h`
  return minutes < 7 * 1440 ? `${Math.floor(minutes / 1440)}d` : format(date, dayOptions(date, now))
}

function clock(date: Date, now: Date): string {
  const today = date.toDateString() === now.toDateString()
  return format(date, { hour: 'numeric', minute: '2-digit', ...(today ? {} : dayOptions(date, now)) })
}

interface TimeProps {
  /** Milliseconds since 1970, or a date. */
  at: number | Date
}

function Time({ at, describe }: TimeProps & { describe: (date: Date, now: Date) => string }) {
  const now = useNow()
  const date = new Date(at)
  if (Number.isNaN(date.getTime())) return null
  return (
    <time class="mu-time" dateTime={date.toISOString()} title={format(date, { dateStyle: 'full', timeStyle: 'short' })}>
      {describe(date, now)}
    </time>
  )
}

/** How long ago: now, 5m, 3h, 2d, then the date. */
export const Age = ({ at }: TimeProps) => <Time at={at} describe={age} />

/** The time of day, with the date when that is not today. */
export const Clock = ({ at }: TimeProps) => <Time at={at} describe={clock} />
