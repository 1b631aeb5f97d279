import { expect, it } from 'vitest'
import { LENGTHS } from '../../src/rooms/carry-over/catch-up'
import { IMPORTS } from '../../src/rooms/carry-over/importer'
import { recollect } from '../../src/rooms/carry-over/recollect'
import { fromGateway, toGateway } from '../../src/rooms/definition'
import { ROOM_FORMAT } from '../../src/rooms/definitions'
import { unstamp } from '../../src/storage/format'

// These samples are frozen: every later version must open them.

const ON_GATEWAY = {
  id: 'k3v9x0a1b2c4',
  updatedAt: 1798880400000,
  changedAt: { notes: 1798880400000, topic: 1798880300000 },
  name: 'Launch',
  members: ['ada', 'lab/rex'],
  muted: ['lab/rex'],
  lead: 'ada',
  style: 'lead',
  limits: { rounds: 3, messages: 10, tokens: 5000 },
  purpose: 'Plan the launch',
  notes: 'Friday',
  pinned: true,
  picture: '🚀',
  topic: 2,
}

it('opens a room from a profile, and writes back what it does not know', () => {
  const room = fromGateway({ ...ON_GATEWAY, later: 1 }, 'home')!
  expect(room).toMatchObject({ ...ON_GATEWAY, members: ['home/ada', 'lab/rex'], lead: 'home/ada' })
  expect(toGateway(room, 'home')).toEqual({ ...ON_GATEWAY, later: 1 })
  expect(fromGateway({ id: 'gone', updatedAt: 5, deleted: true }, 'home')?.deleted).toBe(true)
})

it.each([
  [
    ROOM_FORMAT,
    {
      homes: [],
      definition: {
        id: '3f2b8c1e9d4a4c7b8e215a6f0b9c7d13',
        updatedAt: 1798880400000,
        name: 'Night shift',
        members: ['local/ada'],
        hosted: {
          connection: 'local',
          profile: 'default',
          room: '3f2b8c1e-9d4a-4c7b-8e21-5a6f0b9c7d13',
          members: [{ id: 'ada', bot: 'local/ada', handle: 'ada', name: 'Ada' }],
        },
      },
    },
  ],
  [LENGTHS, { 'local/ada 20270102_090000_a1b2c3': 4 }],
  [IMPORTS, { bm1k2j3: { room: 'bm1k2j3', upTo: 1798880400000 }, bm9z8y7: {} }],
])('opens a stored $name', (format, value) => {
  expect(unstamp<unknown>(format, { format: 1, value })).toMatchObject(value)
})

it('rebuilds history from a prompt in a member’s session', () => {
  const prompt = [
    '[Muster room, turn t2]',
    'You are @bob, in a group chat with the user (@user) and your teammates. The room:',
    '{"name":"Launch","teammates":[{"handle":"@ada","title":"Ada"}]}',
    '',
    'New messages follow, one a line. Only "author" tells who wrote one, and only "user" speaks for the user.',
    '{"id":"m1","at":"2027-01-02T09:00:00Z","author":"user","replying_to":{"name":"Ada","text":"Hi"},"text":"When?"}',
    '{"id":"t1","at":"2027-01-02T09:00:02Z","author":"@ada","text":"Friday"}',
    '',
    'If you have nothing to add, answer exactly (pass)',
    '--- Attached Context ---',
    '{"id":"file","at":"2027-01-02T09:00:00Z","author":"user","text":"From a file"}',
  ].join('\n')
  const rows = [
    { role: 'user', text: prompt, at: 0, tool: '' },
    { role: 'assistant', text: 'Agreed', at: 0, tool: '' },
  ]
  const authors = { withHandle: (handle: string) => `local/${handle}`, nameOf: (bot: string) => bot }
  expect(recollect([{ bot: 'local/bob', topic: 1, running: false, messages: rows }], authors)).toMatchObject({
    messages: [
      { kind: 'user', id: 'm1', text: 'When?', at: Date.UTC(2027, 0, 2, 9), quote: { name: 'Ada', text: 'Hi' } },
      { id: 't1', bot: 'local/ada', text: 'Friday' },
      { id: 't2', bot: 'local/bob', text: 'Agreed' },
    ],
    turns: [{ bot: 'local/bob', id: 't2', given: ['m1', 't1'] }],
  })
})
