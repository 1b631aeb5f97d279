import { expect, it } from 'vitest'
import { LEDGER_FORMAT, SETTINGS_FORMAT } from '../../src/routines/routine'
import { unstamp } from '../../src/storage/format'

const job = {
  id: 'a1b2c3d4e5f6',
  name: '[bot:ada] Mail',
  schedule: '45 7 * * 1-5',
  preview: 'Read the mail',
  cut: false,
  state: 'active',
  next: 1799048700000,
  last: 1798789560000,
  failure: '',
  limit: 10,
  done: 1,
  continuity: true,
}
const result = { at: job.last, outcome: 'ok', text: 'Three', chat: 'cron_a1b2c3d4e5f6_20270101_074500', seen: false }
const alarm = { at: 1798703160000, outcome: 'failed', text: 'HTTP 401', seen: false }
const notes = { offset: -180, own: true, prompt: 'Read the mail', room: 'k3j9', running: job.next, result, alarm }

it.each([
  ['routine list', LEDGER_FORMAT, { checked: 1798880400000, entries: [job, { ...job, ...notes }] }],
  ['routine settings', SETTINGS_FORMAT, { wakeOthers: true, paneHidden: false }],
])('opens version 1 of the %s', (name, format, value) => {
  expect(format.name).toBe(name)
  expect(unstamp(format, { format: 1, value })).toEqual(value)
})
