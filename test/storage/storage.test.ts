import * as v from 'valibot'
import { expect, it } from 'vitest'
import { LOG_FORMAT } from '../../src/rooms/room-log'
import { Journal } from '../../src/storage/journal'
import { Records } from '../../src/storage/records'
import { Computer } from '../harness/computer'

const NOTE = { name: 'note', version: 1, schema: v.string() }
const post = (text: string) => ({ kind: 'post' as const, at: 1, id: text, bot: 'local/ada', name: 'Ada', text })

function storage() {
  const computer = new Computer()
  const database = computer.database()
  const plant = (store: any, key: unknown[], value: unknown) => database.use((db) => db.put(store, value, key as any))
  return { computer, plant, records: new Records(database, NOTE), journal: new Journal(database, LOG_FORMAT, 'room') }
}

it('never overwrites a record from a newer Muster', async () => {
  const { records, plant } = storage()
  await plant('records', ['note', 'a'], { format: 2, value: { richer: true } })
  await expect(records.get('a')).rejects.toThrow('newer Muster')
  await expect(records.put('a', 'mine')).rejects.toThrow('newer Muster')
  await expect(records.delete('a')).rejects.toThrow('newer Muster')
})

it('reports a damaged record, and gives the others', async () => {
  const { records, plant } = storage()
  await records.put('a', 'fine')
  await plant('records', ['note', 'b'], { format: 1, value: 7 })
  await expect(records.get('b')).rejects.toThrow('damaged')
  expect([...(await records.all())]).toEqual([
    ['a', 'fine'],
    ['b', expect.any(Error)],
  ])
})

it('begins an expendable record afresh when it is damaged, but not when it is newer', async () => {
  const { computer, plant } = storage()
  const records = new Records(computer.database(), { ...NOTE, expendable: true })
  await plant('records', ['note', 'a'], { format: 1, value: 7 })
  await plant('records', ['note', 'b'], { format: 2, value: 7 })
  expect(await records.update('a', (old = 'fresh') => old)).toBe('fresh')
  await expect(records.get('b')).rejects.toThrow('newer Muster')
})

it('says that storage is full', async () => {
  const { records, computer } = storage()
  computer.storageFault = new DOMException('', 'QuotaExceededError')
  await expect(records.put('a', 'b')).rejects.toThrow('Storage on this computer is full')
})

it('numbers what two windows append at once without a gap', async () => {
  const { journal, computer } = storage()
  const other = new Journal(computer.database(), LOG_FORMAT, 'room')
  await Promise.all(['a', 'b', 'c', 'd'].map((text, at) => (at % 2 ? journal : other).append(() => [post(text)])))
  const entries = await journal.read(0, 99)
  expect(entries.map((entry) => entry.seq)).toEqual([1, 2, 3, 4])
  expect(entries.map((entry: any) => entry.text).sort()).toEqual(['a', 'b', 'c', 'd'])
})

it('rebuilds a damaged summary, and shows a damaged entry in its place', async () => {
  const { journal, plant } = storage()
  await journal.append(() => ['a', 'b', 'c'].map(post))
  await plant('log', ['room', 2], 'noise')
  await plant('records', ['room state', 'room'], { format: 1, value: 'noise' })
  expect(await journal.state()).toMatchObject({ seq: 3, latest: { text: 'c' } })
  expect(await journal.read(0, 3)).toMatchObject([
    { text: 'a' },
    { kind: 'note', text: expect.stringContaining('damaged') },
    { text: 'c' },
  ])
})

it('does not append to a log that a newer Muster has written', async () => {
  const { journal, plant } = storage()
  await plant('records', ['room state', 'room'], { format: 2, value: {} })
  await expect(journal.append(() => [post('a')])).rejects.toThrow('newer Muster')
})
