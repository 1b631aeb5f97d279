// @vitest-environment happy-dom
import { fireEvent, screen } from '@testing-library/preact'
import { expect, it } from 'vitest'
import { isQuiet } from '../../src/inbox/notifications'
import { done, goAway, until, wait } from '../harness/muster'
import { ask } from '../harness/room'
import { chat, launchAsking } from './chats'

it.each([
  ['22:00', '07:00', ['22:00', '23:59', '00:00', '06:59'], ['21:59', '07:00', '12:00']],
  ['09:00', '17:30', ['09:00', '17:29'], ['08:59', '17:30', '00:00']],
  ['08:00', '08:00', ['07:59', '08:00'], []],
])('is quiet between %s and %s', (start, end, quiet, loud) => {
  const at = (time: string, on = true) => isQuiet({ kinds: [], quiet: on, start, end }, new Date(`2027-01-02T${time}`))
  expect([...quiet, ...loud].filter((time) => at(time))).toEqual(quiet)
  expect(quiet.some((time) => at(time, false))).toBe(false)
})

it('notifies once across windows and reloads', async () => {
  const first = await launchAsking()
  const room = await first.room(['ada', 'bob'], { style: 'round' })
  const second = await launchAsking({ hermes: first.hermes, computer: first.computer })
  goAway(first, second)
  await ask(room, '@ada call me')
  await wait(6000)
  await first.reloadPlugin()
  await wait(6000)
  expect(second.app.inbox.items.value).toHaveLength(1)
  expect([...first.desktop.osNotifications, ...second.desktop.osNotifications]).toMatchObject([
    { title: 'Ada · Team', body: 'Is that right, @user?' },
  ])
})

it('notifies for a bot on its own backend, although reaching that makes Desktop drop notifications', async () => {
  const muster = await launchAsking({ profiles: { ada: { env: { OWN: '1' } }, bob: {} } })
  await wait(10_000)
  goAway(muster)
  await ask(await muster.room(['ada', 'bob'], { style: 'round' }), '@ada call me')
  expect(muster.desktop.hushedUntil).toBeGreaterThan(Date.now() + 1500)
  await wait(6000)
  expect(muster.desktop.osNotifications).toMatchObject([{ body: 'Is that right, @user?' }])
})

it('leaves approvals, and the end of a turn in the chat in front, to Desktop', async () => {
  const muster = await launchAsking()
  goAway(muster)
  await done((await muster.room(['ada', 'bob'])).send({ text: '@ada tidy' }))
  await chat(muster, 'fail')
  await until(() => muster.app.inbox.items.value.length === 2)
  await wait(6000)
  expect(muster.desktop.osNotifications).toEqual([])
})

it('obeys the chosen kinds and quiet hours, and gathers news that comes together', async () => {
  const muster = await launchAsking({ shell: true })
  const { desktop, app } = muster
  goAway(muster)
  const finish = async (...ids: string[]) => {
    for (const id of ids) app.inbox.record({ id, kind: 'routine', place: 'Digest', text: id, at: Date.now() })
    await wait(6000)
  }
  await finish('off')
  desktop.runCommand('Muster: Open inbox')
  fireEvent.click(await until(() => screen.queryByLabelText('Routine finished')))
  await wait(100)
  await finish('one', 'two')
  fireEvent.click(screen.getByLabelText('Quiet hours'))
  await wait(100)
  const end = new Date(Date.now() + 3_600_000).toTimeString().slice(0, 5)
  const start = new Date(Date.now() - 3_600_000).toTimeString().slice(0, 5)
  for (const [edge, value] of Object.entries({ start, end })) {
    fireEvent.input(screen.getByLabelText(`Quiet hours ${edge}`), { target: { value } })
    await wait(100)
  }
  await finish('quiet')
  expect(desktop.osNotifications).toMatchObject([{ title: 'Digest', body: 'two\nAnd 1 more' }])
})
