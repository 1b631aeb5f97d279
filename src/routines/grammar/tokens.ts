import { fold } from '../../core/text'
import { MONTHS, WEEKDAYS } from '../cron'

/** Ends a reading. Its message is the reason that the user sees. */
export class Unclear extends Error {}

export function refuse(reason: string): never {
  throw new Unclear(reason)
}

/** Each token, and the other words for it. `w1` is Monday, `w1s` Mondays, `m1` January and `1th` the first. */
const SYNONYMS = {
  '': 'the please run runs repeat repeats repeating recurring only just sharp exactly single about around always both',
  every: 'each',
  at: '@',
  in: 'during',
  to: '- through thru till til until',
  and: '& + / plus',
  ',': '; :',
  except: 'excluding excl skip skipping not',
  starting: 'beginning start starts',
  a: 'an',
  times: 'x',
  '2 times': 'twice',
  '3 times': 'thrice',
  other: 'alternate',
  this: 'coming',
  noon: 'midday',
  tomorrow: 'tmrw tommorow tomorow',
  'today night': 'tonight',
  minute: 'm min mins minutes',
  hour: 'h hr hrs hours',
  day: 'd days',
  week: 'w wk wks weeks',
  month: 'mo months',
  year: 'yr yrs years',
  '2 week': 'fortnight',
  'every hour': 'hourly',
  'every day': 'daily everyday',
  'every week': 'weekly',
  'every 2 week': 'fortnightly',
  'every month': 'monthly',
  'every quarter': 'quarterly',
  'every year': 'yearly annually',
  'every morning': 'mornings',
  'every afternoon': 'afternoons',
  'every evening': 'evenings',
  'every night': 'nights nightly',
  'w1s to w5': 'weekday weekdays workday workdays',
  'w1s to w5 night': 'weeknight weeknights',
  'w6s to w0': 'weekend weekends',
  'w1s w3 w5': 'mwf',
  w2: 'tu',
  w3: 'weds',
  w4: 'th',
  seconds: 's sec secs',
  'every unsure': 'biweekly bimonthly',
  zone: 'utc gmt est edt cst cdt mst mdt pst pdt et ct pt cet cest bst ist jst aest eastern central pacific timezone',
}
const PLAIN =
  'on of or for again from between past after before per once next last today now later half quarter top end am pm midnight oclock ' +
  'morning afternoon evening night'
const SMALL = 'zero one two three four five six seven eight nine ten eleven twelve'
const STEMS = 'thir four fif six seven eigh nine'
const ORDINALS = 'first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth'

const WORDS = new Map<string, string>()
const learn = (words: string, token: (word: string, index: number) => string): void => {
  for (const [index, word] of words.split(' ').entries()) WORDS.set(word, token(word, index))
}
const learnNumber = (word: string, value: number): void => {
  WORDS.set(word, `${value}`).set(`${word.replace(/y$/, 'ie')}th`, `${value}th`)
}
const learnName = (name: string, token: string): void => {
  for (let length = 3; length <= name.length; length++) WORDS.set(fold(name).slice(0, length), token)
}
for (const [index, name] of MONTHS.entries()) learnName(name, `m${index + 1}`)
for (const [index, name] of WEEKDAYS.entries()) {
  learnName(name, `w${index}`)
  WORDS.set(`${fold(name)}s`, `w${index}s`)
}
for (const [token, words] of Object.entries(SYNONYMS)) {
  learn(words, () => token)
  if (/^[a-z,]+$/.test(token)) WORDS.set(token, token)
}
learn(PLAIN, (word) => word)
learn(SMALL, (_, index) => `${index}`)
learn(ORDINALS, (_, index) => `${index + 1}th`)
for (const [index, stem] of STEMS.split(' ').entries()) {
  learnNumber(`${stem}teen`, 13 + index)
  learnNumber(`${stem.replace('four', 'for')}ty`, 30 + index * 10)
}
learnNumber('twenty', 20)

/** Spellings that span several words or marks. */
const SPELLINGS: [RegExp, string][] = [
  [/[\u2010-\u2015\u2212]/g, '-'],
  [/(?<![a-z])([ap])\. ?m\b\.?/g, '$1m'],
  [/o['’ ]clock/g, 'oclock'],
  [/(?<=\d)([ap])\b/g, '$1m'],
  [/(?<=\d) ?: (?=\d\d(?![\d:]))/g, ':'],
  // An offset from UTC is not a second time of day.
  [/\+[01]\d:?[03]0$/, ' utc'],
  [/(\d{4})\/(\d\d)\//, '$1-$2-'],
  [/\b(1[3-9]|[23]\d)[/.](\d\d?)[/.](\d{4})/, '$3-$2-$1'],
  [/\b(\d\d?)\/(1[3-9]|[23]\d)\/(\d{4})/, '$3-$1-$2'],
  [/(?<=\d\d)t(?=\d\d:)/g, ' at '],
  [/(?<=\d:\d\d):00\b/g, ''],
  // 3/4 is a different day in different countries, so its mark stays unknown.
  [/(?<=\d)\/(?=\d)/g, '⁄'],
  [/(?<=[a-z])['’]s\b/g, 's'],
  [/\.(?!\d)|[!?()]|(?<=and) also|(?<=\d)-(?=min|hour)/g, ' '],
  // A dash between a day and a time is no range.
  [/(?<=[a-z]{3})(?<!noon|night|lock) - (?=\d|at )|(?<=[ap]m|:\d\d) - (?=[a-z]{3})(?!noon|mid)/g, ', '],
  [/\b(half|quarter|\w+ty)-/g, '$1 '],
  [/\bhalf hourly/g, 'every 30 min'],
  [/\b(\d+|two|three|four|six)[- ](hour)ly|(?:at |in )?(\w+)[- ](\w+) intervals/g, 'every $1 $2 $3 $4'],
  [/\b(?:week|work|working|business)[ -](day)/g, 'week$1'],
  [/\bm ?- ?f\b|\bduring the (work ?)?week\b/g, 'weekdays'],
  [/\bm\W+w\W+f\b/g, 'mwf'],
  [/\b((7|seven) days a week|24⁄7|all days?)\b/, 'daily'],
  [/\b(one|1)[- ](time|off)\b/, 'once'],
  [/\bbut (only|just)\b|^all |(?<=(hour|day|week)s?)['’]? time\b/g, ''],
  [/ (starting now|from now on)|(?<=(every day|daily).*) including weekends/, ''],
  [/\b(but (not|skip)|except for|apart from|other than|but(?! on))\b/g, 'except'],
]

/** Runs of tokens that say the same as a simpler run. */
const IDIOMS: [RegExp, string][] = [
  [/ between (.+?) and /g, ' from $1 to '],
  [/ on hour and (on )?half hour /g, ' on minute 0 and 30 '],
  [/ (on|at) half hour /g, ' on minute 30 '],
  [/ (on hour|(at |on )?(top|starting) of hour) /g, ' on minute 0 '],
  [/ (at |on )?(top|starting) of every hour /g, ' on minute 0 every hour '],
  [/ (?:at|on) (\d+)th minute(?: of(?= every)| of hour)? /g, ' at minute $1 '],
  [/ (\d+) and a half (?=minute|hour|day|week)/g, ' $1.5 '],
  [/ (?:a )?half (?:a )?(hour|day) /g, ' 0.5 $1 '],
  [/ (a )?quarter (of )?(a )?hour /g, ' 15 minute '],
  [/ a (?=quarter )/g, ' '],
  [/ a (?=(minute|hour|day|week|month|year) )/g, ' 1 '],
  [/ every (minute|hour|day|week) and a half /g, ' every 1.5 $1 '],
  [/ (\d+) (minute|hour|day|week) and a half /g, ' $1.5 $2 '],
  [/ every (other|2th(?= week)) /g, ' every 2 '],
  [/ every (?!1th)(\d+)th (minute|hour|day|month)(?! of| in) /g, ' every $1 $2 '],
  [/ at (\d\d?) hour (\d\d) /g, ' at $1:$2 '],
  [/ at (\d\d:?\d\d|1[3-9]|2\d) hour /g, ' at $1 '],
  [/ (every|in) (\d+) hour (\d\d) $/, ' $1 $2 hour $3 minute '],
  [/ every hour at (\d\d(?: and \d\d)?) (?:minute )?$/, ' every hour at minute $1 '],
  [/(?<=w\ds?) (, )?or (?=w)/g, ' and '],
  [/ (this|later|at) (?=this|today|w\ds|every)|(?<=w0) day |(?<=minute \d+) past (?=every)/g, ' '],
  [/ next week (?:on )?(w\d) | (w\d) next week /, ' next $1$2 '],
  [/ (morning|evening|night) (?=\d+ $)/, ' $1 at '],
  [/(?<=w\ds?) at (.+) and (?:on |every )?(w\ds?) at \1 $/, ' and $2 at $1 '],
  [/ every morning at (\S+) and (?:every )?(evening|night) at (\S+) $/, ' every day at $1 in morning and $3 in $2 '],
  [/ (on |at )?starting of (?=(every )?month)/g, ' on 1th of '],
  [/ (on )?day after tomorrow /g, ' in 2 day '],
]

const rewrite = (text: string, rules: [RegExp, string][]): string =>
  rules.reduce((result, [pattern, replacement]) => result.replace(pattern, replacement), text)

/** One token for each word, number and mark. A word that is not part of any schedule has a `?` in front. */
export function lex(text: string): string[] {
  const words = rewrite(fold(text), SPELLINGS).match(
    /\d{4}-\d\d?-\d\d?|\d*:\d\d(?!\d)|\d+(?:\.\d+|(?:st|nd|rd|th)\b)?|\p{L}+|\S/gu,
  )
  const tokens: string[] = []
  for (const [index, word] of (words ?? []).entries()) {
    const token = /\d/.test(word) ? word.replace(/[a-z]+$/, 'th') : (WORDS.get(word) ?? `?${word}`)
    const afterTens = /ty$/.test(words?.[index - 1] ?? '') && /^[2-9]0$/.test(tokens.at(-1) ?? '')
    if (afterTens && /^[1-9](th)?$/.test(token)) tokens.push(`${tokens.pop()?.[0]}${token}`)
    else if (token) tokens.push(token)
  }
  return tokens
}

/** The text as tokens, each followed by a space. */
export function tokenize(text: string): string {
  return rewrite(` ${lex(text).join(' ')} `, IDIOMS).trimStart()
}
