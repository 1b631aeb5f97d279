// @vitest-environment happy-dom
import { screen } from '@testing-library/preact'
import { expect, it } from 'vitest'
import { Computer, done, goAway, launch, machine, until, wait } from '../harness/muster'

// These samples are frozen: every later version must open them.
const AT = 1798880400000
const SAMPLES = [
  [
    'activity',
    '',
    [{ id: 'h', kind: 'room', bot: 'local/ada', place: 'Team', text: 'Done', at: AT, link: { room: 'r' } }],
  ],
  ['failed chats', '', [{ bot: 'local/ada', chat: 'c', place: 'Bot Chat', text: 'No key', at: AT, announced: false }]],
  ['notifications', '', { kinds: ['failed-turn', 'room'], quiet: true, start: '01:30', end: '01:31' }],
  ['notified', '', ['h']],
  ['usage reading', 'ab12 100 10', { at: AT, bot: 'local/ada', live: 'ab12', chat: 'c', model: 'm', total: 110 }],
] as const

it('opens what the inbox and usage stored', async () => {
  const [hermes, computer] = [machine(), new Computer()]
  for (const [name, id, value] of SAMPLES) {
    await done(computer.database().use((db) => db.put('records', { format: 1, value }, [name, id])))
  }
  const muster = await launch({ hermes, computer, shell: true })
  const { app, desktop } = muster
  goAway(muster)
  await wait(6000)
  expect(app.inbox.recent.value.value).toEqual(SAMPLES[0][2])
  expect(app.inbox.items.value).toMatchObject([{ kind: 'failed-turn', text: 'No key' }])
  expect(desktop.osNotifications).toMatchObject([{ body: 'No key' }])
  expect((await done(app.usage.count())).spends).toEqual([{ at: AT, bot: 'local/ada', model: 'm', tokens: 110 }])
  desktop.runCommand('Muster: Open inbox')
  await until(() => screen.queryByDisplayValue('01:30'))
})
