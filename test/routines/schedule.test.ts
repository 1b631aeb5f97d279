import { isValidCron } from 'cron-validator'
import fc from 'fast-check'
import { describe, expect, it } from 'vitest'
import { cronOf, MONTHS, nextRuns, readCron, WEEKDAYS } from '../../src/routines/cron'
import { parseSchedule, wireForm } from '../../src/routines/schedule'
import { splitRoutine } from '../../src/routines/split'
import { describeSchedule } from '../../src/routines/words'
import { describeMoment } from '../../src/routines/zone'

/** A Wednesday. */
const NOW = new Date(2027, 0, 6, 10, 7)
const seeded = { seed: 6, numRuns: 1500 }
const read = (text: string) => parseSchedule(text, NOW)

describe('parseSchedule', () => {
  it.each([
    ['weekdays at 9am', '0 9 * * 1-5'],
    ['Monday, Wednesday at 9am', '0 9 * * 1,3'],
    ['daily at 07:45', '45 7 * * *'],
    ['every 9am', '0 9 * * *'],
    ['every midnight', '0 0 * * *'],
    ['  EVERY   Weekday\u00a0at 9.30. ', '30 9 * * 1-5'],
    ['Mon–Fri 9 a.m.', '0 9 * * 1-5'],
    ['ｄａｉｌｙ at ９ pm', '0 21 * * *'],
    ['tues & thurs @ 6p', '0 18 * * 2,4'],
    ['fri to mon at 18:00', '0 18 * * 0,1,5,6'],
    ['every day at quarter to 5pm', '45 16 * * *'],
    ['weekday mornings at half past 8', '30 8 * * 1-5'],
    ['every night at 2', '0 2 * * *'],
    ['twice a day at 9 and 5pm', '0 9,17 * * *'],
    ['every day at 9 in the morning and 6 in the evening', '0 9,18 * * *'],
    ['every day except Sunday at 6am', '0 6 * * 1-6'],
    ['monthly on the twenty-first at nine thirty am', '30 9 21 * *'],
    ['at 8pm on the 1st and 15th', '0 20 1,15 * *'],
    ['quarterly on the 1st at 9am', '0 9 1 1,4,7,10 *'],
    ['every year on 29 Feb at noon', '0 12 29 2 *'],
    ['every 15 min from 9 to 5 on weekdays', '*/15 9-16 * * 1-5'],
    ['every 2 hours between 8am and 8pm', '0 8-20/2 * * *'],
    ['hourly on the half hour', '30 * * * *'],
    ['at 10 to the hour', '50 * * * *'],
    ['0 9 * JAN fri-sun', '0 9 * 1 0,5,6'],
    ['0 9 * * 7', '0 9 * * 0'],
    ['`0 9 * * 1`', '0 9 * * 1'],
    ['every day at 9am but only on weekdays', '0 9 * * 1-5'],
    ['daily at 8am, skip weekends', '0 8 * * 1-5'],
    ['Mon - Fri - 9am', '0 9 * * 1-5'],
    ['hourly noon - 5pm', '0 12-17 * * *'],
    ['M/W/F 7am', '0 7 * * 1,3,5'],
    ['Tu or Th at 18:00 hrs', '0 18 * * 2,4'],
    ['every day at 7: 15', '15 7 * * *'],
    ['every Monday at 9am and Friday at 9am', '0 9 * * 1,5'],
    ['every morning at 8 and every evening at 6', '0 8,18 * * *'],
    ['every hour at 15', '15 * * * *'],
    ['1st of Jan and Jul at 9am', '0 9 1 1,7 *'],
  ])('reads %s as cron', (text, expression) => expect(read(text)).toEqual({ kind: 'cron', expression }))

  it.each([
    ['Every 90 minutes', 90],
    ['every 2 hours', 120],
    ['every hour and a half', 90],
    ['every 1h30m', 90],
    ['every half an hour', 30],
    ['every other day', 2880],
    ['twice an hour', 30],
    ['fortnightly', 20_160],
    ['6-hourly', 360],
    ['every two and a half hours', 150],
    ['every 1h30', 90],
    ['at 20 minute intervals', 20],
    ['every 120 seconds', 2],
  ])('reads %s as an interval', (text, minutes) => expect(read(text)).toEqual({ kind: 'interval', minutes }))

  it.each([
    ['Once, in 2 hours', new Date(2027, 0, 6, 12, 7)],
    ['tomorrow at 3pm', new Date(2027, 0, 7, 15)],
    ["in about 2 hours' time", new Date(2027, 0, 6, 12, 7)],
    ['25/12/2027 at 9am', new Date(2027, 11, 25, 9)],
    ['12/25/2027 at 9am', new Date(2027, 11, 25, 9)],
    ['next week on Tuesday at 9am', new Date(2027, 0, 12, 9)],
    ['tonight at midnight', new Date(2027, 0, 7)],
    ['this Friday at 17:30', new Date(2027, 0, 8, 17, 30)],
    ['next Monday 9am', new Date(2027, 0, 11, 9)],
    ['in 3 days at 9am', new Date(2027, 0, 9, 9)],
    ['Jan 2 at 9am', new Date(2028, 0, 2, 9)],
    ['3 March 2028, 15:00', new Date(2028, 2, 3, 15)],
    ['2027-02-01T09:00+02:00', new Date('2027-02-01T07:00Z')],
  ])('reads %s as one run', (text, at) => expect(read(text)).toEqual({ kind: 'once', at }))

  it.each([
    ['2h', /add up/],
    ['every Monday', /what time/],
    ['daily at 9:00 and 5:00', /am or pm/],
    ['daily at 9:00 +02:00', /time zone/],
    ['daily at 9am except Dec 25th', /whole weekdays or months/],
    ['daily at 9am except Mondays in June', /whole weekdays or months/],
    ['March 3 and 4 at 9am', /Once, or again/],
    ['weekdays at 9am including weekends', /“including”/],
    ['every day at 9', /am or pm/],
    ['tomorrow at 3:30', /am or pm/],
    ['at noon', /Once, or again/],
    ['next Friday at 9am', /This week or the next/],
    ['tomorrow at midnight', /Which night/],
    ['today at 9am', /passed/],
    ['every year on Feb 30 at 9am', /no such date/],
    ['2027-02-30T09:00Z', /no such date/],
    ['Monday March 5 at 9am', /another day of the week/],
    ['every day at 25:00', /not a clear time/],
    ['on 3/4 at 9am', /month as a word/],
    ['every day at 9am and 5:30pm', /two routines/],
    ['Monday at 9am and Friday at 5pm', /two schedules/],
    ['every 90 minutes on weekdays', /cannot hold/],
    ['every 2 days at 9am', /gap that long/],
    ['every other Monday at 9am', /some weeks/],
    ['the last day of the month at 9am', /end of a month/],
    ['every Friday on the 13th at 9am', /combine/],
    ['every day at 9am UTC', /time zone/],
    ['every day at 9am until March', /end date/],
    ['every second', /once a minute/],
    ['every 30 seconds', /whole number of minutes/],
    ['every 0 minutes', /whole number/],
    ['*/90 * * * *', /five fields/],
    ['0 0 9 * * *', /five fields/],
    ['jeden Tag um 9', /“jeden”/],
    ['every day '.repeat(50), /too long/],
  ])('says why %s is unclear', (text, reason) => {
    expect(read(text)).toEqual({ kind: 'unclear', reason: expect.stringMatching(reason) })
  })

  it('reads generated phrases right, with their clauses in any order', () => {
    const phrase = fc.record({
      hour: fc.nat(23),
      minute: fc.nat(59),
      days: fc.uniqueArray(fc.nat(6), { minLength: 1, maxLength: 4 }),
      month: fc.option(fc.nat(11)),
      style: fc.nat(1000),
    })
    fc.assert(
      fc.property(phrase, ({ hour, minute, days, month, style }) => {
        const digits = `${minute}`.padStart(2, '0')
        const half = hour < 12 ? 'a' : 'p'
        const time = [
          `${hour}:${digits}`,
          `${hour % 12 || 12}.${digits} ${half}.m.`,
          `${hour % 12 || 12}:${digits}${half}m`,
        ]
        const names = days.map((day) => WEEKDAYS[day].slice(0, style % 2 ? 3 : 9))
        const clauses = [
          `at ${time[style % 3]}`,
          `every ${names.join([', ', ' and ', '/', ' '][style % 4])}`,
          month === null ? '' : `in ${MONTHS[month]}`,
        ]
        if (style % 5 < 2) clauses.reverse()
        clauses.push(...clauses.splice(0, style % 7))
        const { expression } = read(style % 11 ? clauses.join(' ') : clauses.join('  ').toUpperCase())
        const [minutes, hours, , months, weekdays] = readCron(expression)
        expect([minutes, hours, weekdays]).toEqual([[minute], [hour], days.toSorted()])
        expect(months).toHaveLength(month === null ? 12 : 1)
      }),
      seeded,
    )
  })

  it('gives only what every Hermes takes, whatever words it is given', () => {
    const words = `every at on in the of and to from except once twice a half past other next , - 0 1 2 9 12 15 90 1.5 9:30 :15
      9am 5pm noon 1st 31st day hour minutes week month year daily weekdays monday fri jan feb tomorrow night starting * */5`
    const phrases = fc.array(fc.constantFrom(...words.split(/\s+/)), { maxLength: 7 }).map((some) => some.join(' '))
    fc.assert(
      fc.property(fc.oneof({ arbitrary: phrases, weight: 9 }, fc.string({ unit: 'binary' })), (text) => {
        const reading = read(text)
        if (reading.kind === 'unclear') return void expect(reading.reason).not.toMatch(/^$|undefined|NaN/)
        if (reading.kind === 'cron') expect(isValidCron(reading.expression)).toBe(true)
        expect(wireForm(reading)).toMatch(/^([\d*,/-]+( |$)){5}$|^every [1-9]\d*m$|^\d{4}-.*[+-]\d\d:\d\d$/)
        expect(read(wireForm(reading))).toEqual(reading)
        expect(read(`${text} blorp`).kind).toBe('unclear')
      }),
      { ...seeded, numRuns: 10_000 },
    )
  })

  it('never reads its own description as another schedule', () => {
    const some = (min: number, max: number) => {
      const all = Array.from({ length: max - min + 1 }, (_, index) => min + index)
      const stepped = fc.tuple(fc.nat(3), fc.integer({ min: 1, max: 6 }))
      const spaced = stepped.map(([from, step]) => all.filter((_, at) => at >= from && (at - from) % step === 0))
      return fc.oneof(fc.constant(all), fc.subarray(all, { minLength: 1, maxLength: 3 }), spaced)
    }
    let understood = 0
    fc.assert(
      fc.property(fc.tuple(some(0, 59), some(0, 23), some(1, 31), some(1, 12), some(0, 6)), (fields) => {
        const schedule = { kind: 'cron', expression: cronOf(fields) }
        expect(readCron(schedule.expression)).toEqual(fields)
        const reading = read(describeSchedule(schedule))
        if (reading.kind !== 'cron') return
        understood++
        expect(reading).toEqual(schedule)
      }),
      seeded,
    )
    expect(understood).toBeGreaterThan(100)
  })
})

describe('next runs', () => {
  const runs = (expression: string, from: string, zone: string | number) =>
    nextRuns({ kind: 'cron', expression }, Date.parse(from), zone).map((at) => new Date(at).toISOString().slice(5, 16))

  it('follow the clocks of the zone across a change', () => {
    expect(runs('0 14 * * *', '2027-03-12T20:00Z', 'America/New_York')).toEqual([
      '03-13T19:00',
      '03-14T18:00',
      '03-15T18:00',
    ])
    expect(runs('0 8 * * 1', '2027-01-04T02:29Z', 330)).toEqual(['01-04T02:30', '01-11T02:30', '01-18T02:30'])
  })

  it('take either kind of day when both are named', () => {
    expect(runs('0 0 13 * 5', '2027-01-06T00:00Z', 0)).toEqual(['01-08T00:00', '01-13T00:00', '01-15T00:00'])
  })

  it('name both zones when they differ', () => {
    const at = Date.parse('2027-01-06T11:00Z')
    expect(describeMoment(at, 'Pacific/Marquesas')).toMatch(/01:30 Pacific\/Marquesas · .* your time/)
    expect(describeMoment(at)).not.toContain('your time')
  })
})

describe('splitRoutine', () => {
  it.each([
    ['Summarize my inbox every weekday at 7:45', 'Summarize my inbox', '45 7 * * 1-5'],
    ['Every Monday at 9am, write the weekly report.', 'write the weekly report.', '0 9 * * 1'],
    ['On weekdays, check mail every 2 hours', 'check mail', '0 */2 * * 1-5'],
    ['Check the last 24 hours of logs every day at 9 a.m.', 'Check the last 24 hours of logs', '0 9 * * *'],
    ['Every business day at 9am run the tests', 'run the tests', '0 9 * * 1-5'],
    ['Do this:\n- a\n- `b`\nevery day at 9am', 'Do this:\n- a\n- `b`', '0 9 * * *'],
    ['Prepare the agenda for Monday every Friday at 4pm', 'Prepare the agenda for Monday', '0 16 * * 5'],
    ['Email May every Monday at 9am', 'Email May', '0 9 * * 1'],
    ['Plan the weekend every Thursday at 6pm', 'Plan the weekend', '0 18 * * 4'],
    ['Check in every day at 9am', 'Check in', '0 9 * * *'],
    ['Turn the heating on at 6am every day', 'Turn the heating on', '0 6 * * *'],
    ['Summarize the last 24 hours every day at 9am', 'Summarize the last 24 hours', '0 9 * * *'],
    ['Send my daily digest at 8am', 'Send my daily digest', '0 8 * * *'],
    ['Every hour, 5 new headlines', '5 new headlines', 'every 60m'],
    ['Every day at 8am list tasks due in 3 days', 'list tasks due in 3 days', '0 8 * * *'],
    ['Read mail every day at 9am but do not reply', 'Read mail but do not reply', '0 9 * * *'],
    ['Every Friday at 5pm list what I did each day', 'list what I did each day', '0 17 * * 5'],
    ['Post "we close every day at 5pm" on Mondays at 9am', 'Post "we close every day at 5pm"', '0 9 * * 1'],
    ['Clean the logs 0 3 * * *', 'Clean the logs', '0 3 * * *'],
    ['Every day at 9am check prices from 3 shops', 'check prices from 3 shops', '0 9 * * *'],
    ['Check the test run hourly', 'Check the test run', 'every 60m'],
  ])('splits %s', (text, task, wire) => {
    const split = splitRoutine(text, NOW)
    expect([split.task, wireForm(split.reading)]).toEqual([task, wire])
  })

  it('joins a day and a time that stand apart', () => {
    expect(splitRoutine('Remind me in 3 days to call Sam at 9am', NOW)).toMatchObject({
      task: 'Remind me to call Sam',
      reading: { at: new Date(2027, 0, 9, 9) },
    })
  })

  it('loses no word, whatever the sentence', () => {
    const words = 'read mail May the daily every day at on in 3 9am Monday and for except tomorrow hour'.split(' ')
    fc.assert(
      fc.property(fc.array(fc.constantFrom(...words), { maxLength: 12 }), (sentence) => {
        const { task, when } = splitRoutine(sentence.join(' '), NOW)
        const count = (all: string[], word: string) => all.filter((each) => each === word).length
        const kept = `${task} ${when}`.split(' ')
        for (const word of sentence) expect(count(kept, word)).toBeGreaterThanOrEqual(count(sentence, word))
      }),
      seeded,
    )
  })

  it.each([
    'Pay rent on the first Monday of every month at 9am',
    'Check mail every day at 9am UTC',
    'Check mail every day at 9am except holidays',
    'Check mail every 2 hours for 3 days',
    'Check mail every day at 9am New York time',
    'Check mail every 15 minutes during office hours',
    'Starting next week, check mail every day at 9am',
    'Every day at 9am check the news and the weather at 5pm',
    'Review goals biweekly on Mondays at 9am',
    'Say hello',
  ])('does not settle for a part of “%s”', (text) => expect(splitRoutine(text, NOW).reading.kind).toBe('unclear'))
})
