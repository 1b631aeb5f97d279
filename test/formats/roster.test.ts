import { expect, it } from 'vitest'
import { ROSTER_FORMAT } from '../../src/bots/machine'
import { MARKS_FORMAT } from '../../src/bots/marks'
import { readMeta } from '../../src/bots/meta'
import { PANE_FORMAT } from '../../src/bots/pane/pane-model'
import { unstamp } from '../../src/storage/format'

const chat = { id: '20270102_090000_a1b2c3', title: 'Bot Chat', preview: 'Done.', at: 1798880400000, messages: 2 }
const meta = {
  'hermes-bots': { title: 'Ada', pinned: true, hidden: false, chat: chat.id },
  muster: { format: 1, group: { id: 'k3j9', name: 'Crew' }, order: '2P' },
}
const profile = { name: 'ada', displayName: '', description: '', model: 'm', provider: 'p', hasAvatar: false, meta }
const mark = { since: 1798880000000, last: 66247144, messages: 2, unread: true, failure: 'HTTP 401' }

it.each([
  ['roster', ROSTER_FORMAT, [{ ...profile, chat, chatByTitle: false, latest: null }]],
  ['read marks', MARKS_FORMAT, { 'local/ada': mark, 'lab/default': { since: 1798880000000 } }],
  ['pane setting', PANE_FORMAT, { byHand: true, folded: ['k3j9'], botModeNoted: true }],
])('opens version 1 of the %s', (name, format, value) => {
  expect(format.name).toBe(name)
  expect(unstamp(format, { format: 1, value })).toEqual(value)
})

it('opens version 1 of the lineup', () => {
  expect(readMeta({ muster: { format: 1, lineup: ['cy', 'hermes-lab'] } }).own.lineup).toEqual(['cy', 'hermes-lab'])
})

it("opens version 1 of a bot's group and place", () => {
  expect(readMeta(meta).own).toMatchObject({ group: { id: 'k3j9', name: 'Crew' }, order: '2P' })
})
