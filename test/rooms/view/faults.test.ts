// @vitest-environment happy-dom
import { fireEvent, screen } from '@testing-library/preact'
import { expect, it, vi } from 'vitest'
import { done, goAway, until, wait } from '../../harness/muster'
import { ask } from '../../harness/room'
import { box, click, inRoom, log, outcomes, say, show, shows } from './screen'

const fail = (): never => {
  throw new Error('Broken')
}

it('shows a message or an extension that throws in its own place, and keeps the rest', async () => {
  const { muster, room } = await inRoom({}, { style: 'round' })
  vi.spyOn(console, 'error').mockImplementation(() => {})
  const authorOf = room.authorOf.bind(room)
  room.authorOf = (message) => (message.text === '@bob cursed' ? fail() : authorOf(message))
  muster.app.rooms.extend({ AboveLog: fail })
  await done(room.send({ text: '@bob cursed' }))
  await until(() => outcomes().at(-1) === 'bob replied')
  expect(screen.getAllByText(/could not show this: Broken/).map((notice) => log().contains(notice))).toEqual([
    false,
    true,
  ])
  expect(box()).toBeTruthy()
})

it('says which of the inbox’s records is damaged, resets it on request, and is not held up by the others', async () => {
  const { muster, room } = await inRoom({ script: () => 'Well, @user?' })
  for (const key of [
    ['failed chats', ''],
    ['notified', ''],
    ['room read marks', ''],
    ['room sessions', room.id],
  ]) {
    await done(muster.app.services.database.use((db) => db.put('records', { format: 1, value: 7 }, key as any)))
  }
  await muster.reload()
  const again = muster.app.rooms.byId.value.get(room.id)!
  await show(muster, again)
  goAway(muster)
  await ask(again, '@ada hi')
  await until(() => muster.desktop.osNotifications[0] && !muster.app.tabs.marks.isUnread(again))
  expect(again.sync.value.problem).toBeUndefined()

  muster.desktop.runCommand('Muster: Open inbox')
  await shows(/This list may be incomplete\. .*damaged/)
  await click('Reset')
  await until(() => !screen.queryByText(/may be incomplete/))
})

it('says in the inbox that activity could not be saved, and still notifies', async () => {
  const { muster } = await inRoom({ script: () => 'Well, @user?' })
  goAway(muster)
  await say('@ada hi')
  await until(() => muster.app.inbox.items.value[0])
  muster.computer.storageFault = new DOMException('', 'QuotaExceededError')
  muster.app.inbox.record({ id: 'h', kind: 'room', place: 'Team', text: 'Done', at: 1 })
  await wait(6000)
  expect(muster.desktop.osNotifications).toHaveLength(1)
  muster.desktop.runCommand('Muster: Open inbox')
  await shows(/Recent activity may be incomplete\. Storage on this computer is full/)
})

it('refuses an empty file, which Hermes would not take', async () => {
  await inRoom()
  fireEvent.paste(box(), { clipboardData: { files: [new File([], 'shot.png')], types: [] } })
  await shows('shot.png is empty, or is a folder.')
})
