import { expect, it } from 'vitest'
import { Attachments } from '../../src/rooms/attachments'
import { EntrySchema } from '../../src/rooms/engine/entries'
import { LOG_FORMAT } from '../../src/rooms/room-log'
import { unstamp } from '../../src/storage/format'
import { Journal } from '../../src/storage/journal'
import { Computer } from '../harness/computer'

// These samples are frozen: every later version must open them.

const at = 1798880400000
const ada = { bot: 'local/ada', name: 'Ada' }
const bob = { bot: 'local/bob', name: 'Bob' }
const file = { id: 'f1', name: 'dot.png', mime: 'image/png', size: 4 }
const ticket = { backend: 'default', session: '20270102_090000_a1b2c3', before: { live: 'ab12', input: 5, output: 1 } }
const mark = { cursor: 7, thread: 'main', discussion: 'e1', noted: ['task 1'] }
const quote = { id: 'p1', name: 'Ada', text: 'Report' }
const use = { steps: [{ tool: 'terminal', detail: 'ls' }], tokens: { input: 100, output: 20 }, model: 'm' }

const ENTRIES = [
  { kind: 'post', id: 'p1', ...ada, text: 'Report' },
  { kind: 'note', text: '1 message above came from Bot Mode.' },
  { kind: 'user', id: 'u1', text: 'Draft', to: [ada.bot], style: 'lead', stage: 'Write' },
  { kind: 'started', id: 't1', bot: ada.bot },
  { kind: 'stop', bot: ada.bot, waiting: [] },
  { kind: 'turn', id: 't1', ...ada, outcome: 'stopped', text: 'So far' },
  { kind: 'topic' },
  { kind: 'seen', bot: bob.bot, ids: ['p1'] },
  { kind: 'user', id: 'u2', text: 'Go', to: [ada.bot, bob.bot], style: 'round', warning: 'Who?', quote, files: [file] },
  { kind: 'started', id: 't2', bot: ada.bot },
  { kind: 'turn', id: 't2', ...ada, outcome: 'passed', text: '' },
  { kind: 'paused', limit: 'messages', allowed: 1, waiting: [bob.bot] },
  { kind: 'continue' },
  { kind: 'started', id: 't3', bot: bob.bot },
  { kind: 'turn', id: 't3', ...bob, outcome: 'failed', text: '', reason: 'No key' },
  { kind: 'retry', bot: bob.bot },
  { kind: 'user', id: 'u3', text: 'Shorter', to: [bob.bot], style: 'parallel', steer: true },
  { kind: 'dismiss' },
  { kind: 'started', id: 't4', bot: bob.bot },
  { kind: 'turn', id: 't4', ...bob, outcome: 'replied', text: '@user @ada ok?', to: [ada.bot], asksUser: true, ...use },
  { kind: 'reaction', id: 't4', emoji: '👍', on: true },
  { kind: 'started', id: 't5', bot: ada.bot },
  { kind: 'turn', id: 't5', ...ada, outcome: 'uncertain', text: '', reason: 'Lost' },
  { kind: 'mirrored', mark },
  { kind: 'started', id: 't6', bot: bob.bot },
  { kind: 'sent', id: 't6', bot: bob.bot, ticket },
].map((entry) => ({ ...entry, at }))

const asked = { seq: 20, at, bot: bob.bot, text: '@user @ada ok?' }
const STATE = {
  seq: 26,
  topic: 2,
  topicStart: 7,
  read: [
    { bot: ada.bot, seq: 10 },
    { bot: bob.bot, seq: 19 },
  ],
  waiting: [],
  working: [{ id: 't6', bot: bob.bot, round: 1, upTo: 25, ticket }],
  style: 'round',
  staged: false,
  audience: [ada.bot, bob.bot],
  held: [ada.bot],
  spent: { turns: [ada, bob].map(({ bot }) => ({ bot, round: 1 })), messages: 1, tokens: 120 },
  troubles: [{ seq: 23, at, bot: ada.bot, text: 'Lost', outcome: 'uncertain' }],
  asked,
  latest: asked,
  mirror: mark,
  tokens: 120,
  uncounted: 0,
}

it('has a sample of every kind of entry', () => {
  const kinds = EntrySchema.options.map(({ entries }) => entries.kind.literal)
  expect(new Set(ENTRIES.map(({ kind }) => kind))).toEqual(new Set(kinds))
})

it('opens a log whole, and folds it to the state that was stored with it', async () => {
  const database = new Computer().database()
  for (const [index, value] of ENTRIES.entries()) {
    await database.use((db) => db.put('log', { format: 1, value }, ['room', index + 1]))
  }
  const journal = new Journal(database, LOG_FORMAT, 'room')
  expect(await journal.read(0, 99)).toEqual(ENTRIES.map((entry, index) => ({ ...entry, seq: index + 1 })))
  expect(await journal.state()).toMatchObject(STATE)
  expect(unstamp(LOG_FORMAT.state, { format: 1, value: STATE })).toMatchObject(STATE)
})

it('opens a sent file', async () => {
  const database = new Computer().database()
  await database.use((db) => db.put('records', { format: 1, value: 'iVBORw==' }, ['file of room r1', 'f1']))
  expect(await new Attachments(database, 'r1').read(file)).toMatchObject({ name: 'dot.png', base64: 'iVBORw==' })
})
