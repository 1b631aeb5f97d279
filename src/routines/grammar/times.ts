import { refuse } from './tokens'

export const PART = '(?:morning|afternoon|evening|night)'

/** One time of day, as tokens. */
export const TIME =
  '(?:(half|quarter|\\d+)(?: minute)? (past|after) |(quarter|\\d+(?= minute))(?: minute)? (?:to|before) )?' +
  `(noon|midnight|\\d{1,4})(?:(?:[:.]| (?=\\d\\d (?:[ap]m|(?:in|at) ${PART})))(\\d\\d))? (?:oclock )?` +
  `(?:([ap]m|noon|midnight) )?(?:(?:in|at) (${PART}) )?`

interface Time {
  hour: number
  /** Negative for "quarter to". */
  minute: number
  /** `hour` is on the 24-hour clock for certain. */
  sure: boolean
  /** Written like 7:45, which is on the 24-hour clock unless something says otherwise. */
  digital: boolean
  /** Which half of the day was named. */
  half?: string
}

export const minutesIn = (word: string): number => ({ half: 30, quarter: 15 })[word] ?? Number(word)

function halfOf(part: string | undefined, hour: number): string | undefined {
  if (part === 'night') return hour % 12 < 6 ? 'am' : 'pm'
  return part && (part === 'morning' ? 'am' : 'pm')
}

function readTime(match: RegExpMatchArray, dayPart?: string): Time {
  const [text, past, , before, head = '', tail, suffix, part = dayPart] = match
  const named = /noon|midnight/.exec(`${head} ${suffix}`)?.[0]
  const packed = /^\d{3,4}$/.test(head)
  let hour = /\d/.test(head) ? Number(packed ? head.slice(0, -2) : head) : 12
  const minute = Number(packed ? head.slice(-2) : (tail ?? 0))
  const shift = past ? minutesIn(past) : before ? -minutesIn(before) : 0
  const said = named ? (named === 'noon' ? 'pm' : 'am') : suffix
  const implied = halfOf(part, hour)
  const half = said ?? implied
  const clashes =
    (said && implied && said !== implied) ||
    (half === 'am' && hour > 12) ||
    (said === 'pm' && hour === 0) ||
    (!said && hour === 12 && /morning|evening/.test(part ?? '')) ||
    (named && (hour !== 12 || minute)) ||
    (shift && (minute || (hour === 12 && before && !named))) ||
    (packed && tail)
  if (clashes || hour > 23 || minute > 59 || Math.abs(shift) > 59)
    refuse(`“${text.trim()}” is not a clear time of day.`)
  if (half) hour = (hour % 12) + (half === 'pm' ? 12 : 0)
  const sure = Boolean(half) || hour > 12 || head[0] === '0' || head.length === 4
  return { hour, minute: minute + shift, sure, digital: Boolean(tail), half }
}

const readAll = (text: string, part?: string): Time[] =>
  [...text.matchAll(new RegExp(TIME, 'g'))].map((match) => readTime(match, part))

const ofDay = ({ hour, minute }: Time): number => (hour * 60 + minute + 1440) % 1440

const askHalf = ({ hour }: Time): never => refuse(`Is that ${hour} in the morning or later? Add am or pm.`)

/** Minutes after midnight. In "9 and 11am" and "9 and 5pm", the last time settles the others. */
export function readTimes(text: string, part: string | undefined, once: boolean): number[] {
  const times = readAll(text, part)
  const last = times.at(-1)
  return times.map((time, index) => {
    if (time.sure) return ofDay(time)
    // Nobody can tell whether "tomorrow at 3:30" is at night.
    if (!times.some(({ half }) => half)) {
      // People list times in order, so the second of "9:00 and 5:00" is hardly before dawn.
      const early = (once && time.hour < 7) || time.hour < (times[index - 1]?.hour ?? 0)
      const clock24 = time.digital ? !early : times.some(({ hour }) => hour > 12)
      return clock24 ? ofDay(time) : askHalf(time)
    }
    if (!last?.half || time.hour === 12 || last.hour % 12 === 0) return askHalf(time)
    const earlier = time.hour < last.hour % 12
    if (last.half === 'am' ? earlier : time.hour > last.hour % 12) return ofDay(time)
    // "8 and 9pm" is one evening, but "8 and 8pm" or "6 and 10pm" may be a morning too.
    return earlier && last.hour - 12 - time.hour < 4 ? ofDay(time) + 720 : askHalf(time)
  })
}

/** The two ends of "9 to 5", in minutes after midnight. The end is past 1440 when it is on the next day. */
export function readWindow(text: string, part?: string): [number, number] {
  const [from, to] = readAll(text, part) as [Time, Time]
  const wraps = to.hour % 12 <= from.hour % 12
  if (!from.sure && to.half) from.hour = (from.hour % 12) + ((to.half === 'pm') !== wraps ? 12 : 0)
  else if (!to.sure && from.half) to.hour = (to.hour % 12) + ((from.half === 'pm') !== wraps ? 12 : 0)
  else if (!to.sure && from.hour <= 12 && to.hour < from.hour) to.hour += 12
  else if (!from.sure && !to.sure && !from.digital) askHalf(from)
  const [start, end] = [ofDay(from), ofDay(to)]
  if (start === end) refuse('That period starts and ends at the same time.')
  return [start, end < start ? end + 1440 : end]
}
