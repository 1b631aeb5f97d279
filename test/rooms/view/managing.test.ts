// @vitest-environment happy-dom
import { fireEvent, screen } from '@testing-library/preact'
import { describe, expect, it } from 'vitest'
import { done, KIND_NAMES, launch, machine, until, wait } from '../../harness/muster'
import { answersOnce, ask } from '../../harness/room'
import { GENERATIONS } from '../../simulated/desktop'
import { box, click, dialog, inRoom, log, show, shows, type } from './screen'

const titles = (muster) => muster.desktop.panes.workspaces.map(({ title }) => title)
const rows = () => [...document.querySelectorAll('.mu-room-row b')].map((name) => name.textContent)

describe.each(KIND_NAMES)('managing rooms on %s', (kind) => {
  it('creates, renames and deletes a room, and its tab follows', async () => {
    const muster = await launch({ kind, shell: true })
    muster.desktop.runCommand('Muster: New room')
    await until(dialog)
    fireEvent.click(dialog().getByLabelText('Cy'))
    await click('Create room')
    await shows('A room seats 2 to 24 bots.')
    fireEvent.click(dialog().getByLabelText('Ada'))
    await click('Create room')
    await until(box)
    expect(titles(muster)).toEqual(['Cy and Ada'])

    await click('Room settings')
    await type(dialog().getByLabelText('Name'), ' Night  shift ')
    await click('Save')
    await until(() => titles(muster)[0] === 'Night shift')

    await click('Room menu')
    await click('Delete room…')
    await click('Delete')
    await until(() => titles(muster).length === 0)
    await muster.reload()
    expect(muster.app.rooms.all.value).toEqual([])
  })
})

it('saves settings, and changes nothing on Cancel or a bad value', async () => {
  const { muster, room } = await inRoom()
  const before = room.definition.value
  const edit = async () => {
    await click('Room settings')
    for (const name of ['Remove Bob', 'Move Cy up', 'Mute Ada', 'Add a member']) await click(name)
    fireEvent.click(screen.getByRole('menuitem', { name: 'Hermes' }))
    await type(dialog().getByLabelText('Your name'), 'Sam')
    await type(dialog().getByLabelText('Picture'), '👩‍🚀')
    await type(dialog().getByLabelText('Token budget'), 'lots')
    await click('Save')
    await shows('The token budget must be a whole number, 1 or more.')
  }
  await edit()
  await click('Cancel')
  await click('Discard')
  expect([room.definition.value, room.userName.value]).toEqual([before, ''])

  await edit()
  await done(room.configure({ purpose: 'Set elsewhere' }))
  await type(dialog().getByLabelText('Token budget'), '50,000')
  await click('Save')
  await until(() => !document.querySelector('.mu-dialog'))
  expect(room.definition.value).toMatchObject({
    members: ['local/cy', 'local/ada', 'local/default'],
    muted: ['local/ada'],
    limits: { rounds: 3, messages: 10, tokens: 50_000 },
    picture: '👩‍🚀',
    purpose: 'Set elsewhere',
  })
  expect(muster.app.rooms.userName.value.value).toBe('Sam')
})

it('keeps the seat of a member whose machine is offline', async () => {
  const lab = machine({ profiles: ['rex'] })
  lab.goOffline()
  const muster = await launch({ shell: true, connections: [{ id: 'lab', label: 'Lab', kind: 'remote', hermes: lab }] })
  const room = await done(muster.app.rooms.create({ name: 'Far', members: ['local/ada', 'lab/rex'] }))
  await show(muster, room)
  await click('Room settings')
  await click('Move Ada down')
  await click('Save')
  await until(() => room.definition.value.members.join() === 'lab/rex,local/ada')
})

it('opens a group’s room from its header, and leaves its name and members to the group', async () => {
  const grouped = { ui_meta: { 'hermes-bots': { group: 'Launch' } } }
  const muster = await launch({ shell: true, profiles: { ada: grouped, bob: grouped } })
  muster.desktop.panes.show('muster:bots')
  await click('Open chat')
  await click('Room settings')
  expect(dialog().getByLabelText('Name')).toMatchObject({ value: 'Launch', disabled: true })
  expect(dialog().queryByLabelText('Remove Ada')).toBeNull()
})

it('reopens the room that was in front after a reload, and no other', async () => {
  const { muster } = await inRoom()
  await muster.reloadPlugin()
  await until(() => titles(muster).join() === 'Team')
  await muster.reload()
  await until(() => titles(muster).join() === 'Team')
  muster.desktop.panes.show('workspace')
  await muster.reload()
  await wait(500)
  expect(titles(muster)).toEqual([])
  muster.desktop.runCommand('Muster: Go to room: Team')
  await until(box)
  muster.desktop.unload()
  await wait(10)
  expect(titles(muster)).toEqual([])
  expect(document.querySelector('.mu-room')).toBeNull()
})

it('marks a room unread until it is seen, and draws the line where the news begins', async () => {
  const { muster, room } = await inRoom({ script: answersOnce })
  muster.desktop.panes.show('muster:bots')
  await ask(room, '@ada seen')
  await wait(50)
  expect(screen.queryByLabelText('Unread')).toBeNull()
  muster.desktop.panes.show('workspace')
  await ask(room, '@bob unseen')
  await until(() => screen.queryByLabelText('Unread'))
  await show(muster, room)
  expect(log().querySelector('.mu-log-unread + article')?.textContent).toMatch(/^Bob.*unseen/)
  await until(() => !screen.queryByLabelText('Unread'))
})

it('lists pinned rooms first, then the latest, and finds them by name', async () => {
  const muster = await launch({ shell: true })
  muster.desktop.panes.show('muster:bots')
  const first = await muster.room(undefined, { name: 'Café' })
  await muster.room(undefined, { name: 'Pinned', pinned: true })
  await muster.room(undefined, { name: 'Newest' })
  await until(() => rows().join() === 'Pinned,Newest,Café')
  await done(first.post('local/ada', '**News**'))
  await until(() => rows().join() === 'Pinned,Café,Newest')
  await shows('Ada: News')
  await type(screen.getByLabelText(/^Search bots/), 'cafe')
  await until(() => rows().join() === 'Café')
})

it('says why a Desktop that is too old has no rooms, and opens nothing', async () => {
  const muster = await launch({ shell: true, generation: GENERATIONS[0] })
  muster.desktop.runCommand('Muster: New room')
  expect(muster.desktop.toasts.log.at(-1)?.message).toContain('too old for rooms')
  expect(document.querySelector('.mu-dialog')).toBeNull()
})

it('starts a new topic from the menu, and keeps the log', async () => {
  const { room } = await inRoom()
  await ask(room, '@ada before')
  await click('Room menu')
  await click('New topic')
  await shows(/^New topic: members start afresh/)
  expect(log().textContent).toContain('re ada before')
})
