import { expect, it } from 'vitest'
import { INDEX_FORMAT } from '../../src/search/message-index'
import { unstamp } from '../../src/storage/format'
import { READING_FORMAT } from '../../src/usage/chat-meter'
import { TURNS_FORMAT } from '../../src/usage/usage'

const turn = { at: 1799053200000, bot: 'local/ada', model: 'small' }

it.each<[string, any, object]>([
  ['search index', INDEX_FORMAT, { text: 'hello\ncafe', seqs: [1, 4], ats: [1799053200000, 1799053201000] }],
  ['usage index', TURNS_FORMAT, { turns: [{ ...turn, tokens: 1500 }, turn], sessions: ['20270102_090000_ab12cd'] }],
  ['usage reading', READING_FORMAT, { ...turn, live: '1f2e3d4c', chat: '20270102_090000_ab12cd', total: 1500 }],
])('opens version 1 of the %s', (name, format, value) => {
  expect(format.name).toBe(name)
  expect(unstamp(format, { format: 1, value })).toEqual(value)
})
