import { isValidCron } from 'cron-validator'
import { fold } from '../core/text'
import { cronOf, nextRuns, readCron, type Schedule } from './cron'
import { readClauses } from './grammar/clauses'
import { future, meaningOf } from './grammar/meaning'
import { lex, refuse, tokenize, Unclear } from './grammar/tokens'
import { localTimestamp } from './zone'

export type { Schedule }
export type Reading = Schedule | { kind: 'unclear'; reason: string }

const MAX_SCHEDULE = 300

const MACROS = new Map([
  ['@hourly', '0 * * * *'],
  ['@daily', '0 0 * * *'],
  ['@weekly', '0 0 * * 0'],
  ['@monthly', '0 0 1 * *'],
  ['@yearly', '0 0 1 1 *'],
])

/** Reads English or cron. It never guesses: what is not fully understood is `unclear`. One-off times are local. */
export function parseSchedule(text: string, now: Date): Reading {
  try {
    if (text.length > MAX_SCHEDULE * 10 || fold(text).length > MAX_SCHEDULE) refuse('That is too long for a schedule.')
    const schedule = read(fold(text).replace(/^cron:? |^["'`“‘]|["'`”’]$/g, ''), now)
    if (schedule.kind !== 'cron') return schedule
    const runs = isValidCron(schedule.expression) && nextRuns(schedule, now.getTime(), 0, 1).length
    return runs ? schedule : refuse('There is no such date.')
  } catch (error) {
    if (error instanceof Unclear) return { kind: 'unclear', reason: error.message }
    throw error
  }
}

function read(text: string, now: Date): Schedule {
  if (!text) refuse('Say when, such as “every weekday at 9am”.')
  if (/^\d{4}-\d\d-\d\d[t ]\d\d:\d\d(:\d\d(\.\d+)?)?(z|[+-]\d\d:\d\d)$/.test(text)) {
    // Date would take 30 February for a day in March.
    const real = new Date(text.slice(0, 10)).getUTCDate() === Number(text.slice(8, 10))
    return { kind: 'once', at: future(new Date(real ? text.toUpperCase().replace(' ', 'T') : Number.NaN), now) }
  }
  const cron = MACROS.get(text) ?? (/^([\d*,/-]+ ){2}[\d*?,/l-]+( \S+){2,}$/.test(text) && !/ [ap]m/.test(text) && text)
  return cron ? readExpression(cron) : meaningOf(readClauses(tokenize(text)), now)
}

const namesBothDays = (cron: string): boolean => !/^\S+ \S+ \* | \*$/.test(cron)

/** Cron as people write it, with names and `?`, made numeric. */
function readExpression(cron: string): Schedule {
  const numeric = cron.split(' ').map((field, index) =>
    field.replace('?', '*').replace(/[a-z]{3}/g, (name, at) => {
      const value = new RegExp(`^${index === 3 ? 'm' : 'w'}(\\d+)$`).exec(lex(name)[0] ?? '')?.[1] ?? name
      return value === '0' && field[at - 1] === '-' ? '7' : value
    }),
  )
  const fields = readCron(numeric.join(' '))
  if (!fields) refuse('Cron has five fields (minute, hour, day, month, weekday), of numbers in range and * , - /')
  // With both kinds of day named cron takes either, so a full list of one kind is every day.
  const expression = cronOf(fields)
  if (namesBothDays(numeric.join(' ')) && !namesBothDays(expression)) refuse('Put * in the day or the weekday field.')
  return { kind: 'cron', expression }
}

/** The only forms that mean the same on every Hermes. A bare duration does not. */
export function wireForm(schedule: Schedule): string {
  if (schedule.kind === 'cron') return schedule.expression
  if (schedule.kind === 'interval') return `every ${schedule.minutes}m`
  // Hermes shows the time as it was sent, so it goes by the user's clock.
  return localTimestamp(schedule.at.getTime())
}
