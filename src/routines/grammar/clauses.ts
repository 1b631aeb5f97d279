import { minutesIn, PART, TIME } from './times'
import { refuse } from './tokens'

/** What the clauses of a phrase say. Each fact may be stated once. */
export interface Facts {
  /** A word said that it repeats. */
  repeats?: boolean
  /** A word said that it does not. */
  once?: boolean
  /** The calendar units in "every day", "of the month". */
  periods: Set<string>
  /** Minutes between runs. */
  step?: number
  monthStep?: number
  /** "Twice a day". */
  count?: [times: number, unit: string]
  /** As tokens, because a part of the day that is named later can change their meaning. */
  times?: string
  window?: string
  start?: string
  part?: string
  startHour?: number
  minutes?: number[]
  weekdays?: number[]
  days?: number[]
  months?: number[]
  year?: number
  notWeekdays?: number[]
  notMonths?: number[]
  /** From now. */
  delay?: Duration
  /** The delay is "today" or "tomorrow", which gives no time. */
  named?: boolean
  next?: boolean
}

export interface Duration {
  minutes: number
  days: number
  months: number
}

const AND = '(?:, and |, |and )'
const list = (item: string, joint = `(?:${AND}|to )`, again = 'on |every |in '): string =>
  `${item}(?:${joint}(?:${again})?${item})*`

const CLOCK = TIME.replace(/\((?!\?)/g, '(?:')
const NUMBER = '\\d\\d? (?![ap]m|oclock|noon)'
const WEEKDAYS = list('w\\ds? ', `(?:${AND}|to )?`)
const MONTHS = list('m\\d+ ', `(?:${AND}|to )?`)
const DAYS = list(`(?:\\d+th |${NUMBER})`)
const ORDINALS = list('\\d+th (?:day )?')
const LENGTH = '(?:[\\d.]+ )?(?:seconds|minute|hour|day|week|month|year) '
const DURATION = `${LENGTH}(?:(?:${AND})?\\d+ (?:minute|hour|day) (?!past|after|to))*`
const YEAR = '(?:(?:, )?(2\\d{3}) )?'
/** `from` and `every` in front of a list. A lone "from Monday" is a start date, which a schedule cannot hold. */
const LEAD = '(?:on |in |of )?(?:every |from (?=\\S+ to ))?'

const SIZES: Record<string, [keyof Duration, number]> = {
  seconds: ['minutes', 1 / 60],
  minute: ['minutes', 1],
  hour: ['minutes', 60],
  day: ['days', 1],
  week: ['days', 7],
  month: ['months', 1],
  year: ['months', 12],
}

function readDuration(text: string): Duration {
  const duration = { minutes: 0, days: 0, months: 0 }
  for (const [, count = 1, unit = ''] of text.matchAll(/(?:([\d.]+) )?(seconds|minute|hour|day|week|month|year)/g)) {
    const [field, size] = SIZES[unit] as [keyof Duration, number]
    duration[field] += Number(count) * size
  }
  duration.minutes += (duration.days % 1) * 1440
  duration.days = Math.floor(duration.days)
  const { minutes, days, months } = duration
  if (minutes % 1 || months % 1 || !(minutes + days + months)) refuse('Use a whole number of minutes, from 1 up.')
  if (minutes / 1440 + days + months * 30 > 3660) refuse('That is more than ten years.')
  return duration
}

/** The numbers of a list, with its ranges filled in. Weekdays and months may wrap round, as in "Fri to Mon". */
function readList(text: string, min: number, max: number, wraps = true): number[] {
  const values: number[] = []
  for (const [, range, word = ''] of text.matchAll(/(to (?:[a-z]+ )?)?[wm:]?(\d+|half|quarter)/g)) {
    const value = minutesIn(word)
    let at = values.at(-1) ?? value
    if (value < min || value > max) refuse(`${value} is not between ${min} and ${max}.`)
    if (range && value < at && !wraps) refuse('That range runs backwards.')
    while (range && at !== value) {
      at = at === max ? min : at + 1
      values.push(at)
    }
    values.push(value)
  }
  return [...new Set(values)]
}

const weekdays = (text: string): number[] => readList(text, 0, 6)
const months = (text: string): number[] => readList(text, 1, 12)
const days = (text: string): number[] => readList(text, 1, 31, false)
const minutes = (text: string): number[] => readList(text, 0, 59, false)
const dated = (month: string, day: string, year: string): Said => ({
  months: months(month),
  days: days(day),
  ...(year && { year: Number(year), once: true }),
})

type Said = Partial<Omit<Facts, 'periods'>> & { period?: string }
/** Gets the pattern's groups, empty where unmatched. Undefined leaves the tokens to a later clause. */
type Reader = (first: string, second: string, third: string) => Said | undefined

function every(text: string): Said {
  const { minutes, days, months } = readDuration(text)
  const period = /^(?:1 )?(day|week|month|year) $/.exec(text)?.[1]
  if (period) return { period }
  if (!months) return { step: minutes + days * 1440 }
  if (minutes || days || 12 % months) refuse('Hermes can repeat every 1, 2, 3, 4, 6 or 12 months only.')
  return { monthStep: months }
}

/** The first that fits wins, so a longer form stands above a shorter one that begins alike. */
const GRAMMAR: [string, Reader][] = [
  [', |(?:and |on |of |in )(?=except )|(?:on|of|in) (?=every )|of (?:week|day) ', () => ({})],
  [
    '(?:once|(\\d+) times) (?:1|per|every) (hour|day|week|month|year) ',
    (count, unit) => ({ repeats: true, count: [Number(count || 1), unit], period: unit }),
  ],
  ['once (?=every )', () => ({})],
  ['once (?:1|per) minute ', () => ({ step: 1, repeats: true })],
  ['once ', () => ({ once: true })],
  [`except (?:on )?(${WEEKDAYS})`, (text) => ({ notWeekdays: weekdays(text) })],
  [`except (?:in )?(${MONTHS})`, (text) => ({ notMonths: months(text) })],
  [`(?:every|per) (${DURATION})`, (text) => ({ ...every(text), repeats: true })],
  ['(?:every|of) quarter ', () => ({ monthStep: 3, repeats: true })],
  ['(?:of|in) (month|year) ', (period) => ({ period, repeats: true })],
  [
    `(?:in|after) (?=\\d)(${DURATION})(?:from now )?|(?=\\d)(${DURATION})(?:from now|from today|later) `,
    (text, other) => ({ delay: readDuration(text || other), once: true }),
  ],
  [
    `(today|tomorrow|this(?= ${PART})) `,
    (day) => ({ delay: { minutes: 0, days: Number(day === 'tomorrow'), months: 0 }, named: true, once: true }),
  ],
  ['(?:on )?(this|next) (w\\d) ', (which, day) => ({ weekdays: weekdays(day), once: true, next: which === 'next' })],
  ['(?:on )?(\\d{4})-(\\d+)-(\\d+) ', (year, month, day) => dated(month, day, year)],
  [`${LEAD}(${MONTHS})(${DAYS})(?!minute|past|to )${YEAR}`, dated],
  [`${LEAD}(${DAYS})(?:day )?(?:of )?(${MONTHS})${YEAR}`, (day, month, year) => dated(month, day, year)],
  [`${LEAD}(${WEEKDAYS})`, (text) => ({ weekdays: weekdays(text), ...(/s |\d .*\d/.test(text) && { repeats: true }) })],
  [`${LEAD}(${MONTHS})`, (text) => ({ months: months(text) })],
  [`(?:on )?day (${DAYS})|${LEAD}(?=\\d+th )(${ORDINALS})|on (${DAYS})`, (a, b, c) => ({ days: days(a || b || c) })],
  [`(?:in |at |every )?(${PART}) `, (part) => ({ part })],
  [
    `(?:starting )?(?:at |on |from )?minute (${list(NUMBER)})|(?:starting )?(?:at |on )?(${list(':\\d\\d ', AND, 'at ')})`,
    (text, other) => ({ minutes: minutes(text || other) }),
  ],
  [
    `(?:at )?(${list('(?:\\d+|half|quarter) (?:minute )?(?:past )?', AND)})(?:(?<=past )|after |(to|before) (?=hour|every|$))(?:hour |(?!\\d|noon|midn))`,
    (text, before) => ({ minutes: minutes(text).map((minute) => (before ? (60 - minute) % 60 : minute)) }),
  ],
  ['on minute ', () => ({ step: 1 })],
  ['starting (?:at|from) hour (\\d+) ', (hour) => ({ startHour: readList(hour, 0, 23)[0] })],
  [`(?:starting )?(?:from |at )?(${CLOCK}to ${CLOCK})`, (window) => ({ window })],
  [`(?:starting (?:at |from )?|from )(${CLOCK})`, (start) => ({ start })],
  [
    `(at |every )?(${list(CLOCK, AND, 'at |again at ')})`,
    (lead, times) => {
      // A bare number is a time only after "at": "every 15" and "every 1:30" may be lengths.
      const plain = lead ? /[ap]m|noon|midn|ocl|\d\d:/ : /[a-z]m|noon|midn|ocl|ing|night|\d[:.]/
      return lead === 'at ' || plain.test(times) ? { times } : undefined
    },
  ],
]
const CLAUSES = GRAMMAR.map(([pattern, read]) => [new RegExp(pattern, 'y'), read] as const)

const TWO = 'That is two schedules in one. Make a routine for each.'

/** Things that people say and a Hermes schedule cannot hold. */
const LIMITS: [RegExp, string][] = [
  [/\b(last|end) /, 'Hermes cannot count from the end of a month. Name the day, such as the 28th.'],
  [/(th|every \d+) w\d/, 'Hermes cannot pick some weeks and skip others. Name a weekday or a day of the month.'],
  [/\bzone /, 'Leave out the time zone: a routine runs in that of its bot.'],
  [/^every (\d+ )?2th $/, 'A routine runs once a minute at most.'],
  [/except .*(m\d+ (on )?\d+th|w\ds? (in|of) m\d)/, 'Hermes can leave out only whole weekdays or months.'],
  [/⁄/, 'Write the month as a word.'],
]

/** Reads clause after clause, in any order, until no token is left. */
export function readClauses(tokens: string): Facts {
  for (const [pattern, reason] of LIMITS) if (pattern.test(tokens)) refuse(reason)
  const unknown = /\?(\S+)/.exec(tokens)?.[1]
  if (unknown) refuse(`“${unknown}” is not understood as part of a schedule.`)
  const facts: Facts = { periods: new Set() }
  for (let at = 0; at < tokens.length; ) {
    const [text, { period, ...said }] = readClause(tokens, at)
    if (period) facts.periods.add(period)
    if (/\bevery /.test(text)) said.repeats = true
    if (Object.keys(said).some((key) => key in facts && key !== 'repeats' && key !== 'once')) {
      refuse(TWO)
    }
    Object.assign(facts, said)
    at += text.length
  }
  return facts
}

function readClause(tokens: string, at: number): [string, Said] {
  for (const [pattern, read] of CLAUSES) {
    pattern.lastIndex = at
    const [text, first = '', second = '', third = ''] = pattern.exec(tokens) ?? []
    const said = text && read(first, second, third)
    if (said) return [text, said]
  }
  if (tokens.startsWith('and ', at)) refuse(TWO)
  if (/^(starting|from|to|for|\d+ times) /.test(tokens.slice(at)))
    refuse('A schedule has no start or end date. Use a run limit.')
  return refuse('The words do not add up to a schedule. Try “every weekday at 9am”.')
}
