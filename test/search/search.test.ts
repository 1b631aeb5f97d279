// @vitest-environment happy-dom
import { fireEvent, screen } from '@testing-library/preact'
import { describe, expect, it, vi } from 'vitest'
import { wordsOf } from '../../src/core/text'
import type { Room } from '../../src/rooms/room'
import { excerpt } from '../../src/search/excerpt'
import { INDEX_FORMAT } from '../../src/search/message-index'
import { Records } from '../../src/storage/records'
import { done, KIND_NAMES, launch, type Muster, machine, until, wait } from '../harness/muster'

const post = (room: Room, texts: string[], bot = 'local/ada') =>
  done(
    room.log.append((_, at) =>
      texts.map((text, n) => ({ kind: 'post', at: at + n, id: `m${n}`, bot, name: 'Ada', text })),
    ),
  )

async function find({ app }: Muster, query: string, limit = 10) {
  const { sections } = await done(app.search.find(query, limit))
  return Object.fromEntries(sections.map(({ name, hits }) => [name, hits.map((hit) => hit.text || hit.title)]))
}

it.each([
  ['Un CAFÉ noir', 'cafe', 'CAFÉ'],
  ['e\u0301te\u0301 cafe\u0301!', 'café', 'cafe\u0301'],
  ['我想吃北京烤鸭。', '烤鸭', '烤鸭'],
  ['ﬁne ﬁsh, ＡＢＣ d', 'abc', 'ＡＢＣ'],
  ['안녕 한국어 공부', '한국', '한국'],
  ['İstanbul 😀😀 𝐛𝐨𝐥𝐝 x', 'bold', '𝐛𝐨𝐥𝐝'],
  ['a\n\n  b (c.*) d', 'zzz (c.*)', '(c.*)'],
  ['nothing here', 'zzz', ''],
])('marks the match in %s', (text, query, match) => {
  const parts = excerpt(text, wordsOf(query))
  expect(parts[1]).toBe(match)
  expect(parts.join('')).toBe(text.replace(/\s+/g, ' '))
})

it('starts an excerpt near a late match, on a whole character', () => {
  const [before, match] = excerpt(`${'😀'.repeat(5000)} needle`, ['needle'])
  expect([before, match]).toEqual([`…${'😀'.repeat(14)} `, 'needle'])
})

describe.each(KIND_NAMES)('search on %s', (kind) => {
  it('finds bots, routines, rooms, messages and conversations, and starts no backend', async () => {
    const muster = await launch({ kind, profiles: ['ada', 'creme'] })
    const { hermes, app } = muster
    for (const name of ['default', 'ada']) hermes.addSession(name, { title: `Crème ${name}`, messages: ['q', 'a'] })
    hermes.addSession('default', { title: 'Group: Crème · abc-1', hidden: true, messages: ['q', 'a'] })
    await done(
      app.routines.create('local/default', { prompt: 'Order crème', schedule: { kind: 'interval', minutes: 600 } }),
    )
    await post(await muster.room(['ada', 'creme'], { name: 'Crème club' }), ['la CRÈME brûlée', '北京烤鸭', 'other'])
    const started = [...hermes.started]
    await done(app.search.begin())
    const { Conversations, ...others } = await find(muster, 'creme')
    expect(others).toEqual({
      Bots: ['Creme'],
      Rooms: ['Crème club'],
      Routines: ['Order crème'],
      'Room messages': ['la CRÈME brûlée'],
    })
    expect(Conversations).toHaveLength(kind === 'older' ? 1 : 2)
    expect(app.search.gaps).toEqual(kind === 'older' ? [expect.stringMatching(/^Ada and Creme: .*hermes update/)] : [])
    expect(await find(muster, '鸭　北京')).toEqual({ 'Room messages': ['北京烤鸭'] })
    expect(hermes.started).toEqual(started)
  })
})

describe('the index of a long room', () => {
  async function longRoom() {
    const muster = await launch()
    const room = await muster.room()
    await post(
      room,
      Array.from({ length: 900 }, (_, n) => `note ${n}.`),
    )
    await wait(100)
    await muster.reload()
    const index = new Records(muster.app.services.database, { ...INDEX_FORMAT, name: `search index ${room.id}` })
    const same = muster.app.rooms.byId.value.get(room.id)!
    return { muster, room: same, index, read: vi.spyOn(same.log.journal, 'read') }
  }

  it('is built as the log grows, so that search reads only the rest, and gives the newest first', async () => {
    const { muster, room, read } = await longRoom()
    await done(muster.app.search.begin())
    expect(read.mock.calls).toEqual([[800, 900]])
    expect(await find(muster, 'note', 2)).toEqual({ 'Room messages': ['note 899.', 'note 898.'] })
    expect((await find(muster, 'note', 1000))['Room messages']).toHaveLength(900)
    expect(await find(muster, '123. 124.')).toEqual({})
    await post(room, ['fresh'])
    await done(muster.app.search.begin())
    expect(await find(muster, 'fresh')).toEqual({ 'Room messages': ['fresh'] })
  })

  it('is made again where it is damaged or missing', async () => {
    const { muster, index } = await longRoom()
    await done(Promise.all([index.put('400', { text: 7 } as any), index.delete('800')]))
    await done(muster.app.search.begin())
    expect((await find(muster, 'note', 1000))['Room messages']).toHaveLength(900)
    expect([...(await done(index.all())).values()].map((slice: any) => slice.seqs.length)).toEqual([400, 400])
    expect(muster.app.search.gaps).toEqual([])
  })

  it('goes with its room', async () => {
    const { muster, room, index } = await longRoom()
    await done(muster.app.search.begin())
    await done(muster.app.rooms.delete(room))
    expect(await find(muster, 'note')).toEqual({})
    expect((await done(index.all())).size).toBe(0)
  })

  it('names the room when its messages cannot be read', async () => {
    const { muster, read } = await longRoom()
    await done(muster.app.search.begin())
    read.mockRejectedValue(new Error('Unavailable.'))
    expect(await find(muster, 'note')).toEqual({})
    expect(muster.app.search.gaps).toEqual(['Team: Unavailable.'])
  })
})

it('says what could not be searched, and searches the rest', async () => {
  const lab = machine({ profiles: ['rex'] })
  lab.goOffline()
  const muster = await launch({ connections: [{ id: 'lab', label: 'Lab', kind: 'remote', hermes: lab }] })
  muster.hermes.addSession('ada', { title: 'Budget', messages: ['money', 'a'] })
  muster.hermes.faults.fail(
    'session.list',
    { code: 5006, message: 'Locked.' },
    { times: 99, when: ({ profile }) => profile === 'bob' },
  )
  await done(muster.app.search.begin())
  expect(muster.app.search.gaps.sort()).toEqual(['Bob: Locked.', 'Lab: not connected.'])
  expect(await find(muster, 'budget')).toEqual({ Conversations: ['money'] })
})

it('opens a room at the match from the keyboard, and shows markup as text', async () => {
  const muster = await launch({ shell: true })
  const room = await muster.room()
  await post(room, ['first', '<img src=x> needle', ...Array(200).fill('later')])
  muster.desktop.runCommand('Muster: Search')
  const box = await until(() => screen.queryByLabelText('Search Muster'))
  fireEvent.input(box, { target: { value: 'needle' } })
  const hits = await until(() => screen.queryByLabelText('Room messages'))
  expect(hits.textContent).toContain('<img src=x> needle')
  fireEvent.keyDown(box, { key: 'ArrowDown' })
  expect(document.activeElement).toBe(hits.querySelector('button'))
  // Enter goes by what is typed, though the results on show are still the earlier ones.
  fireEvent.input(box, { target: { value: 'later' } })
  await until(() => screen.getByLabelText('Room messages').textContent?.includes('later'))
  fireEvent.input(box, { target: { value: 'needle' } })
  fireEvent.keyDown(box, { key: 'Enter' })
  await until(() => screen.queryByLabelText('Messages')?.textContent?.includes('needle'))
  expect(screen.queryByLabelText('Search Muster')).toBeNull()
})
