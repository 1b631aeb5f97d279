import { lex } from './grammar/tokens'
import { parseSchedule, type Reading } from './schedule'

export interface Split {
  task: string
  /** The words that were taken for the schedule. */
  when: string
  reading: Reading
}

interface Word {
  tokens: string
  start: number
  end: number
}

const TIME = /\d[:.]\d\d|\d [ap]m|noon|midnight|oclock/
const OPENS = new RegExp(
  `^(every|on|at|in|from|between|once|except|starting|this|next|last|today|tomorrow|half|quarter|[wm]\\d|\\d+th|\\d times|\\d{4}-)|${TIME.source}`,
)
const DANGLES =
  /^(|every|on|at|in|of|to|for|from|and|a|this|next|last|top|end|now|after|before|per|other|starting|again|,)( ,)?$/
/** "In 3" and "on the" are made of a schedule's words too, but say nothing about time. */
const TELLS_TIME = new RegExp(
  `every \\S|w\\d|today|tomorrow|this [men]|(^| )in \\S+( \\S+)? (min|hour|day|week|month)|m\\d|\\dth of|\\d-\\d|at \\d|once|\\d times|${TIME.source}`,
)

/** Each stretch of words that could all belong to a schedule, without its loose ends. */
function stretchesIn(text: string): Word[][] {
  const stretches: Word[][] = [[]]
  for (const { 0: word, index: start } of text.matchAll(/\S+/g)) {
    const tokens = word.length > 40 ? '?' : lex(word.replace(/^(working|business)$/i, 'the')).join(' ')
    if (tokens.includes('?')) stretches.push([])
    else stretches.at(-1)?.push({ tokens, start, end: start + word.length })
  }
  return stretches.flatMap((words) => {
    const first = words.findIndex(({ tokens }, at) => OPENS.test(tokens) || /^[ap]m/.test(words[at + 1]?.tokens ?? ''))
    const kept = words.slice(first, words.findLastIndex(({ tokens }) => !DANGLES.test(tokens)) + 1)
    return first >= 0 && TELLS_TIME.test(kept.map(({ tokens }) => tokens).join(' ')) ? [kept] : []
  })
}

/** Takes the schedule out of a sentence. The rest is the task, letter for letter. */
export function splitRoutine(text: string, now: Date): Split {
  const take = (stretches: Word[][]): Split => {
    const spans = stretches.map((words) => [words[0]?.start ?? 0, words.at(-1)?.end ?? 0] as const)
    const when = spans.map((span) => text.slice(...span).replace(/[,:;.!]+$/, '')).join(' ')
    const rest = [0, ...spans.map(([, end]) => end)].map((from, at) => text.slice(from, spans[at]?.[0]).trim())
    const task = rest.filter(Boolean).join(' ')
    return {
      task: spans.length ? task.replace(/^[,:;–—-]\s+|\s*[,:;–—]$/g, '') : task,
      when,
      reading: parseSchedule(when, now),
    }
  }
  const all = stretchesIn(text)
  // One word alone, as in "the daily report" or "what is due tomorrow", is the task's if the rest is whole without it.
  const phrases = take(all.filter((words) => words.length > 1 || /,$|w\ds/.test(words[0]?.tokens ?? '')))
  return phrases.reading.kind === 'unclear' ? take(all) : phrases
}
