import { lex } from './grammar/tokens'
import { parseSchedule, type Reading } from './schedule'

export interface Split {
  task: string
  /** The words that were taken for the schedule. */
  when: string
  reading: Reading
}

/** A word or a phrase of the sentence. Each of its tokens is followed by a space. */
interface Span {
  tokens: string
  start: number
  end: number
}

/** Quoted text counts as one word, which no schedule has. */
const WORD = /["“`][^"“”`\n]*["”`]\S*|\S+/g
const CRON = /(?<!\S)(?:[\d*][\d*,/-]{0,40} ){4}(?:[\d*][\d*,/-]*|(?:mon|tue|wed|thu|fri|sat|sun)\S*)/i

/** How a phrase about time begins. "In 3", "May" and "the last 24 hours" are made of the same words, and do not. */
const OPENS = [
  /^(every \S|once (?!$)|\d times |except (on |in )?[wm]\d|starting (on|at|from|of|next|this|to|w\d|m\d)|other w)/,
  /^(((at|from|between) )?(\d*[:.]\d\d|\d+ ([ap]m|oclock)|noon|midnight|(\S+ ){1,2}past))/,
  /^((at|from|between) (\d|top|end|starting|night|[wm]\d)|in (morning|afternoon|evening))/,
  /^(on (\d+th|[wm]\d|other|day \d)|(on )?(w\ds|\d{4}-|m\d+ \d|\d+(th)? (of )?m\d))/,
  /^((on )?(\d+th|last|end) (\S+ ){0,3}(of (every|month|quarter)|w\ds))/,
  /^((w\d|today|tomorrow|day after|(this|next) (w\d|morning|afternoon|evening)) (?!(night )?every))/,
  /^((in|for) (\d\S* |a |half )+(minute|hour|day|week|month) (?!every)|\d+ \w+ from now)/,
]
/** Words that end no schedule, and so begin the rest of the task. */
const DANGLES =
  /^(|(every|on|at|in|of|or|to|for|from|and|a|this|next|last|top|end|now|after|before|per|other|starting|except|again|,) (, )?)$/
/** A phrase that repeats or narrows is the schedule's. A mere day or time may be what the task is about. */
const BINDS = /every |w\ds|^(except|starting|from (?!m?\d+ $)|between|for|at night|in [mae]\w+n)|times|of month/
/** Words that the grammar lacks but that change the meaning. They go with the schedule, which is then refused. */
const QUALIFIER = /^\s\(?((in )?([A-Z]\S* ){1,2}time\b|[A-Z][a-z]+\/[A-Z]\S*|(during|outside) \w+ hours|except \w+)/

/** Each run of words that could all belong to a schedule. */
function runsIn(text: string): Span[][] {
  const runs: Span[][] = [[]]
  for (const { 0: word, index: start } of text.matchAll(WORD)) {
    const known = word.length > 40 ? ['?'] : lex(word.replace(/^(working|business)$/i, 'the'))
    const tokens = known.map((token) => `${token} `).join('')
    if (tokens.includes('?')) runs.push([])
    else runs.at(-1)?.push({ tokens, start, end: start + word.length })
  }
  return runs
}

const tokensOf = (words: Span[]): string => words.map(({ tokens }) => tokens).join('')

/** The part of a run that tells a time, if any does. */
function phraseIn(words: Span[], text: string): Span[] {
  const first = words.findIndex(({ tokens, start }, at) => {
    const noun = /\b(the|my|for) $/i.test(text.slice(Math.max(0, start - 5), start)) && /^(w\d|to)/.test(tokens)
    const ahead = tokensOf(words.slice(at, at + 7))
    return tokens && !noun && OPENS.some((opening) => opening.test(ahead))
  })
  const last = words.findLastIndex(({ tokens }, at) => {
    const count = /^\d+ $/.test(tokens) && /([ap]m|:\d\d|hour|,) $/.test(words[at - 1]?.tokens ?? '')
    return !count && !DANGLES.test(tokens)
  })
  const [head, tail] = [words[first], words[last]]
  if (!head || !tail || last < first) return []
  const qualifier = QUALIFIER.exec(text.slice(tail.end, tail.end + 40))?.[0] ?? ''
  return [{ tokens: tokensOf(words.slice(first, last + 1)), start: head.start, end: tail.end + qualifier.length }]
}

/** Takes the schedule out of a sentence. The rest is the task, letter for letter. */
export function splitRoutine(text: string, now: Date): Split {
  const wordsOf = ({ start, end }: Span): string => text.slice(start, end)
  /** As in "my daily digest". The task keeps it, and the schedule uses it only if it has to. */
  const isAdjective = (phrase: Span): boolean =>
    phrase.start > 0 && /^\w+ly$/.test(wordsOf(phrase)) && /^ \w/.test(text.slice(phrase.end, phrase.end + 2))
  const take = (phrases: Span[]): Split => {
    const when = phrases.map((phrase) => wordsOf(phrase).replace(/[,:;.!?]+$/, '')).join(' ')
    const cuts = phrases.filter((phrase) => !isAdjective(phrase))
    const rest = [0, ...cuts.map(({ end }) => end)].map((from, at) => text.slice(from, cuts[at]?.start).trim())
    const task = rest.filter(Boolean).join(' ')
    return {
      task: cuts.length ? task.replace(/^[,:;–—-]\s+|\s?[,:;–—]$|\s-$/g, '') : task,
      when,
      reading: parseSchedule(when, now),
    }
  }

  const cron = CRON.exec(text)
  if (cron?.[0].includes('*')) return take([{ tokens: '', start: cron.index, end: cron.index + cron[0].length }])
  const all = runsIn(text).flatMap((words) => phraseIn(words, text))
  const plain = all.filter((phrase) => !isAdjective(phrase))
  // In "… at 9am, and the weather at 5pm" the second time is a second run.
  const follows = (phrase: Span, before?: Span): boolean =>
    /^at \d/.test(phrase.tokens) && /\b(and|then)\b/.test(text.slice(before?.end ?? phrase.start, phrase.start))
  const binding = plain.filter((phrase, at) => BINDS.test(phrase.tokens) || follows(phrase, plain[at - 1]))
  const phrases = plain.filter((phrase) => binding.includes(phrase) || /\s/.test(wordsOf(phrase)))
  const splits = [binding, phrases, plain, all].map(take)
  const best = splits.find(({ reading }) => reading.kind !== 'unclear')
  if (!best) return take(plain.length ? plain : all)
  // A phrase that adds nothing, like a second "each day", stays in the task.
  const meaning = JSON.stringify(best.reading)
  return binding.map((phrase) => take([phrase])).find(({ reading }) => JSON.stringify(reading) === meaning) ?? best
}
