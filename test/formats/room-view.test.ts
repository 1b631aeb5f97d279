// @vitest-environment happy-dom
import { expect, it } from 'vitest'
import { RoomDraft } from '../../src/rooms/draft'
import { MARKS_FORMAT } from '../../src/rooms/read-marks'
import { stamp, unstamp } from '../../src/storage/format'
import { done, launch } from '../harness/muster'

// These samples are frozen: every later version must open them.
const first = (value: unknown) => stamp({ ...MARKS_FORMAT, version: 1 }, value as never)

it('opens read marks', () => {
  expect(unstamp(MARKS_FORMAT, first([['k3v9x0a1b2c4', 42]]))).toEqual([['k3v9x0a1b2c4', 42]])
})

it('opens a draft', async () => {
  const muster = await launch()
  const room = await muster.room()
  const files = [{ name: 'dot.png', mime: 'image/png', base64: 'iVBORw==' }]
  await done(room.post('local/ada', 'Quoted'))
  await done(
    muster.app.services.database.use(async (db) => {
      await db.put('records', first({ text: 'half', style: 'round', quote: 1 }), ['room draft', room.id])
      await db.put('records', first(files), ['room draft files', room.id])
    }),
  )
  const draft = new RoomDraft(room)
  await done(draft.loaded)
  expect(draft.current.value).toMatchObject({ text: 'half', style: 'round', quote: { text: 'Quoted' }, files })
})

it('opens the user’s name', async () => {
  const muster = await launch()
  await done(muster.app.services.database.use((db) => db.put('records', first('Mary'), ['user name', ''])))
  await muster.reload()
  expect(muster.app.rooms.userName.value.value).toBe('Mary')
})
