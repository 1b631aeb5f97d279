// @vitest-environment happy-dom
import { fireEvent, screen } from '@testing-library/preact'
import { describe, expect, it } from 'vitest'
import { done, KIND_NAMES, launch, type Muster, type MusterOptions, machine, until, wait } from '../../harness/muster'
import { ask, logOf, messagesIn, transcript } from '../../harness/room'

const KEY = 'hermes.plugin.hermes-bots.group-chats'
const COMMAND = 'Muster: Import rooms from Bot Mode…'

const user = (at: number, text: string, more = {}) => ({ at, from: { kind: 'user', name: 'You' }, text, ...more })
const bot = (at: number, name: string, text: string, source?: string) => ({
  at,
  from: { kind: 'member', name, source },
  text,
  thread: 't1',
})
const seat = (name: string, connectionId = 'local', connectionLabel?: string) => ({
  name,
  connectionId,
  connectionLabel,
})
const team = () => ({
  log: [
    user(1000, 'Plan it', { images: [{ name: 'a.png', data: 'data:image/png;base64,aGk=', kind: 'image' }] }),
    bot(2000, 'ada', 'Step one'),
    bot(3000, 'bob', 'Step two'),
  ],
  members: [seat('ada'), seat('bob')],
  watermarks: {},
})
const HISTORY = ['user: Plan it', 'ada: Step one', 'bob: Step two']
const inGroups = (...groups: string[]) => ({ ui_meta: { 'hermes-bots': { groups } } })

async function beside(rooms: object | string, options: MusterOptions = {}) {
  localStorage.setItem(KEY, typeof rooms === 'string' ? rooms : JSON.stringify(rooms))
  const muster = await launch({ shell: true, script: () => '(pass)', ...options })
  muster.desktop.panes.show('muster:bots')
  return muster
}

async function importAll(muster: Muster) {
  muster.desktop.runCommand(COMMAND)
  fireEvent.click(await until(() => screen.queryByText('Import')))
  await until(() => !screen.queryByText('Import from Bot Mode'))
  return muster.app.rooms.all.value
}

async function nothingToImport(muster: Muster) {
  muster.desktop.runCommand(COMMAND)
  await until(() => screen.queryByText(/no messages that are not here already/))
  fireEvent.click(screen.getByText('Cancel'))
}

describe.each(KIND_NAMES)('importing from Bot Mode on %s', (kind) => {
  it('is offered, copies the room once, and leaves Bot Mode’s data as it was', async () => {
    const muster = await beside({ Team: team(), Unused: { log: [], members: [] } }, { kind })
    const stored = localStorage.getItem(KEY)
    await until(() => screen.queryByText('Bot Mode has 1 room with history.'))
    const [room, ...others] = await importAll(muster)

    expect(others).toEqual([])
    expect(room!.definition.value).toMatchObject({ name: 'Team', members: ['local/ada', 'local/bob'] })
    expect(await transcript(room!)).toEqual(HISTORY)
    const [first]: any = await logOf(room!)
    expect(await done(room!.attachments.read(first.files[0]))).toEqual({
      name: 'a.png',
      mime: 'image/png',
      base64: 'aGk=',
    })
    expect(muster.hermes.calls).toEqual([])
    expect(localStorage.getItem(KEY)).toBe(stored)

    await ask(room!, '@ada go on')
    expect(messagesIn(muster.hermes.calls[0]!).map(({ text }) => text)).toEqual([
      'Plan it',
      'Step one',
      'Step two',
      '@ada go on',
    ])
    await muster.reload()
    muster.desktop.panes.show('muster:bots')
    await nothingToImport(muster)
    expect(screen.queryByText(/with history/)).toBeNull()
  })
})

describe('importing from Bot Mode', () => {
  it('goes into the group’s room, unless the group lacks some of its members', async () => {
    const profiles = { ada: inGroups('Team', 'Pair'), bob: inGroups('Team'), cy: inGroups('Pair') }
    const muster = await beside({ Team: team(), Pair: { log: [user(5, 'Hi')] } }, { profiles })
    const rooms = await importAll(muster)
    const [pair, teamRoom] = muster.app.bots.roster.groups.value.map(({ id }) => muster.app.rooms.ofGroup(id)!)

    expect(rooms).toHaveLength(3)
    expect(await transcript(teamRoom!)).toEqual(HISTORY)
    expect(await transcript(pair!)).toEqual([])
    expect(rooms[2]!.definition.value).toMatchObject({ name: 'Pair', members: ['local/ada', 'local/cy'] })
    expect(muster.hermes.profile('ada').ui_meta).toEqual(profiles.ada.ui_meta)
  })

  it('later brings only what is new, and never a room that was deleted here', async () => {
    const muster = await beside({ Team: team() })
    const [room] = await importAll(muster)
    const grown = (...more: object[]) => JSON.stringify({ Team: { ...team(), log: [...team().log.slice(1), ...more] } })
    localStorage.setItem(KEY, grown(user(4000, 'More')))
    await importAll(muster)
    expect(await transcript(room!)).toEqual([...HISTORY, 'user: More'])

    await done(muster.app.rooms.delete(room!))
    localStorage.setItem(KEY, grown(user(5000, 'Yet more')))
    await nothingToImport(muster)
  })

  it('tells namesakes on two machines apart, and keeps the words of a deleted bot', async () => {
    const log = [bot(1, 'ada', 'near'), bot(2, 'ada', 'far', 'Lab'), bot(3, 'gone', 'bye')]
    const members = [seat('ada', 'lab', 'Lab'), seat('ada'), seat('gone')]
    const connections = [{ id: 'lab', label: 'Lab', kind: 'remote' as const, hermes: machine() }]
    const muster = await beside({ Team: { log, members } }, { connections })
    await until(() => muster.bot('lab/ada'))
    const [room] = await importAll(muster)
    expect(await transcript(room!)).toEqual(['ada: near', 'lab/ada: far', 'gone: bye'])
    expect(room!.definition.value.members).toEqual(['lab/ada', 'local/ada'])
  })

  it('reads a gateway’s copy, prefers this computer’s, and skips what Bot Mode deleted', async () => {
    const hermes = machine({ kind: 'strict' })
    const mirrored = (name: string, roomId: string) => ({
      name,
      roomId,
      revision: 1,
      members: [seat('ada', 'their-id'), seat('bob', 'their-id')],
      log: [user(1000, 'Plan', { truncated: true })],
    })
    const rooms = { 'id:r1': mirrored('Team', 'r1'), 'id:r2': mirrored('Far', 'r2'), 'id:r3': mirrored('Gone', 'r3') }
    const mirror = { version: 3, updatedAt: 1, rooms, deleted: { 'id:r3': 2 } }
    hermes.profile().ui_meta = { 'hermes-bots-groups': structuredClone(mirror) }
    const [own, far, ...others] = await importAll(
      await beside({ Team: { ...team(), roomId: 'r1' } }, { kind: 'strict', hermes }),
    )
    await wait(200)

    expect(others).toEqual([])
    expect(await transcript(own!)).toEqual(HISTORY)
    expect(await transcript(far!)).toEqual([expect.stringMatching(/^user: Plan\n\n.*only the beginning/)])
    expect(far!.definition.value).toMatchObject({ name: 'Far', members: ['local/ada', 'local/bob'] })
    expect(hermes.profile().ui_meta['hermes-bots-groups']).toEqual(mirror)
  })

  it('counts damaged messages, and keeps two that share a millisecond', async () => {
    const muster = await beside({ Team: { ...team(), log: [user(1, 'a'), null, { at: 'x' }, user(1, 'b')] } })
    const [room] = await importAll(muster)
    expect(await transcript(room!)).toEqual(['user: a', 'user: b'])
    expect((await logOf(room!)).at(-1)).toMatchObject({ text: expect.stringContaining('2 damaged messages left out') })
  })

  it('says so when Bot Mode’s storage cannot be read', async () => {
    await beside('{"Team":')
    await until(() => screen.queryByText(/Could not read Bot Mode’s rooms/))
  })

  it('shows a failure to store, and can then be repeated', async () => {
    const muster = await beside({ Team: team() })
    muster.desktop.runCommand(COMMAND)
    const button = await until(() => screen.queryByText('Import'))
    muster.computer.storageFault = new DOMException('', 'QuotaExceededError')
    fireEvent.click(button)
    await until(() => screen.queryAllByText(/Storage on this computer is full/).length)
    muster.computer.storageFault = undefined
    fireEvent.click(button)
    await until(() => !screen.queryByText('Import from Bot Mode'))
    expect(await transcript(muster.app.rooms.all.value[0]!)).toEqual(HISTORY)
  })

  it('stops offering once dismissed, and stays in the palette', async () => {
    const muster = await beside({ Team: team() })
    const offer = await until(() => screen.queryByText(/with history/))
    fireEvent.click(offer.closest('.mu-notice')!.querySelector('[aria-label=Dismiss]')!)
    await until(() => !screen.queryByText(/with history/))
    expect(await importAll(muster)).toHaveLength(1)
  })
})
