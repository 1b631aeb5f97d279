import { readFileSync } from 'node:fs'
import { expect, it } from 'vitest'
import { unstamp } from '../../src/storage/format'
import { RECEIPT_FORMAT } from '../../src/teams/files/import'
import { parseTeam } from '../../src/teams/files/team-file'
import { TEMPLATE_FORMAT } from '../../src/teams/templates'
import { RUN_FORMAT } from '../../src/teams/workflows/run'
import { BOOKING_FORMAT } from '../../src/teams/workflows/schedules'
import { fromStored } from '../../src/teams/workflows/workflow'

const stages = [{ name: 'Draft', bots: ['local/ada'], instruction: 'Write it.', signOff: true }]
const step = { id: 's1', stage: 0, bots: ['local/ada'], text: 'Write it.', after: 12 }
const design = {
  name: 'Ada',
  title: 'Writer',
  description: 'Writes.',
  look: { shape: 'drop', color: '#38bdf8' },
  pet: 'otter',
  soul: '# Ada\n',
  toolsets: { terminal: false },
  skills: { arxiv: false },
  mcpServers: { notes: true },
  picture: 'data:image/webp;base64,UklGRg==',
  model: { provider: 'custom', model: 'small' },
}

it.each([
  [
    'workflow run',
    RUN_FORMAT,
    { id: 'r1', name: 'Post', task: 'Bees', stages, step, tokensBefore: 220, resumed: 9, state: 'going' },
  ],
  [
    'workflow schedule',
    BOOKING_FORMAT,
    { room: 'k3', workflow: 'w1', task: 'Bees', when: '0 9 * * 1', next: 1799053200000 },
  ],
  ['team import', RECEIPT_FORMAT, { bots: [{ profile: 'ada', state: 'made' }], rooms: ['k3'] }],
  ['template', TEMPLATE_FORMAT, { label: 'Writer', design }],
])('opens version 1 of the %s', (name, format, value) => {
  expect(format.name).toBe(name)
  expect(unstamp(format, { format: 1, value })).toEqual(value)
})

it('opens version 1 of a workflow in a room', () => {
  const workflow = { id: 'w1', name: 'Post', task: 'Bees', stages }
  expect(fromStored({ format: 1, ...workflow })).toEqual(workflow)
})

it('opens version 1 of a team file whole', () => {
  const text = readFileSync('test/formats/team-1.json', 'utf8')
  const expected = JSON.parse(text)
  expected.bots[0].soul = '# Zoë\n\nAsk @max about prices.'
  expected.bots[0].routines[0].prompt = 'Read the list.\nTell @max.'
  expect(parseTeam(text)).toEqual(expected)
})
