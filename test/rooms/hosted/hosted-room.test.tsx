// @vitest-environment happy-dom
import { fireEvent, render, screen } from '@testing-library/preact'
import { describe, expect, it, onTestFinished } from 'vitest'
import type { Room } from '../../../src/rooms/room'
import { done, launch, type Muster, type MusterOptions, machine, until, wait } from '../../harness/muster'
import { ask, gate, logOf, settled, transcript } from '../../harness/room'
import type { SimulatedHermes } from '../../simulated/gateway'
import { hostingOf } from '../../simulated/gateway/hosted/methods'

const HOSTED = { hosted: { connection: '', profile: '', room: '', members: [] } }
const UUID = '3f2b8c1e-9d4a-4c7b-8e21-5a6f0b9c7d13'

async function hosted(options: MusterOptions, settings = {}) {
  const muster = await launch({ script: ({ profile }) => `I am ${profile}`, ...options })
  await until(() => muster.app.rooms.hosts.known.value.local?.hosting)
  const room = await muster.room(['ada', 'bob'], { ...HOSTED, ...settings })
  return { muster, room, kept: hostingOf(muster.hermes).rooms.get(room.id)! }
}

/** As upstream's apps/desktop/src/plugins/hermes-bots/canonical-groups.ts makes one. */
async function madeByBotMode(hermes: SimulatedHermes, profile = 'default', more: object[] = []) {
  const local = ['ada', 'bob'].map((bot) => ({
    member_id: bot,
    profile: bot,
    handle: `${bot}-mac`,
    target: { kind: 'local', profile: bot },
  }))
  const socket = hermes.connect()
  const room = { profile, room_id: UUID }
  await done(socket.request('groups.create', { ...room, name: 'Theirs', members: [...local, ...more] }))
  await done(socket.request('groups.send', { ...room, event_id: 'e1', payload: { text: 'hi', thread_id: 'th-1' } }))
  await wait(500)
  return hostingOf(hermes).rooms.get(UUID)!
}

const only = (muster: Muster) => until(() => muster.app.rooms.all.value[0])
const says = (room: Room, text: string) => until(() => room.log.state.value.latest?.text === text)
const groupCalls = ({ hermes }: Muster) => hermes.rpcs.filter(({ method }) => method.startsWith('groups.')).length

function option(muster: Muster, members: string[]) {
  const Option = muster.app.rooms.extensions.value.find((extension) => extension.NewRoomOption)!.NewRoomOption!
  const chosen = {}
  onTestFinished(render(<Option members={members} onChange={(settings) => Object.assign(chosen, settings)} />).unmount)
  return { chosen, box: screen.getByLabelText<HTMLInputElement>('Keep running when Desktop is closed') }
}

describe.each(['strict', 'shared'] as const)('a hosted room on %s', (kind) => {
  it('is made by the choice in New room, and is run by the gateway alone', async () => {
    const muster = await launch({ kind, script: ({ profile }) => (profile === 'ada' ? 'Hello @user' : '(pass)') })
    const { box, chosen } = option(muster, ['local/ada', 'local/bob'])
    await until(() => !box.disabled)
    expect(screen.getByText(/replies do not stream/)).toBeTruthy()
    fireEvent.click(box)
    await wait(200)
    const room = await muster.room(['ada', 'bob'], chosen)
    await ask(room, 'one')

    expect(await transcript(room)).toEqual(['user: one', 'ada: Hello @user', 'bob passed'])
    expect(room.log.state.value).toMatchObject({ asked: { bot: 'local/ada' }, tokens: 0, uncounted: 1 })
    expect(muster.hermes.rpcs.filter(({ method }) => /^(prompt|session)\./.test(method))).toEqual([])
    expect(muster.hermes.rpcs.filter(({ method, error }) => method.startsWith('groups.') && error)).toEqual([])
  })

  it('keeps running while Desktop is closed, and shows each message once in every window', async () => {
    const { muster, room, kept } = await hosted({ kind, script: ({ profile }) => ({ delayMs: 3000, text: profile }) })
    hostingOf(muster.hermes).pageSize = 2
    await done(room.send({ text: 'one' }))
    expect(room.running.value).toBe(true)
    muster.close()
    await wait(10_000)
    kept.append('room.weather', { text: { sky: 'blue' }, passed: 'maybe' })
    const [, other] = await Promise.all([
      muster.reload(),
      launch({ kind, hermes: muster.hermes, computer: muster.computer }),
    ])
    await says(await only(other), 'bob')
    await wait(500)
    expect(await transcript(await only(muster))).toEqual(['user: one', 'ada: ada', 'bob: bob'])
    expect((await only(muster)).sync.value.problem).toBeUndefined()
  })

  it('lists and continues a room that Bot Mode made, in its thread and by its handles', async () => {
    const hermes = machine({ kind, script: ({ profile }) => `I am ${profile}` })
    const kept = await madeByBotMode(hermes)
    const room = await only(await launch({ kind, hermes }))
    await says(room, 'I am bob')
    await ask(room, 'Over to you, @Bob.')

    expect(room.definition.value).toMatchObject({ name: 'Theirs', members: ['local/ada', 'local/bob'] })
    expect((await transcript(room)).slice(3)).toEqual(['user: @bob-mac Over to you, @Bob.', 'bob: I am bob'])
    expect(kept.events.findLast((event) => event.kind === 'message.user')?.payload.thread_id).toBe('th-1')
  })

  it('answers an approval once, however many clicks', async () => {
    const { muster, room } = await hosted({
      kind,
      script: ({ toolResults }) =>
        toolResults.length ? 'removed' : { tool: { name: 'terminal', args: { command: 'rm -rf build' } } },
    })
    await done(room.send({ text: '@ada clean' }))
    const request = await until(() => Object.values(room.turns.progress.value)[0]?.requests[0])
    const [work] = room.log.state.value.working
    expect(request).toMatchObject({ kind: 'approval', command: 'rm -rf build', choices: ['once', 'deny'] })
    expect(work?.bot).toBe('local/ada')
    await done(Promise.all([1, 2].map(() => room.turns.answer(work!.id, request.id, ['once']))))
    await done(room.turns.answer(work!.id, request.id, ['deny']))
    await says(room, 'removed')
    expect(muster.hermes.rpcsOf('groups.approve')).toHaveLength(1)
    expect(muster.hermes.commands).toMatchObject([{ command: 'rm -rf build' }])
  })

  it('is written to and approved in the ordinary view', async () => {
    const { muster, room } = await hosted({
      kind,
      shell: true,
      script: ({ toolResults }) =>
        toolResults.length ? 'left alone' : { tool: { name: 'terminal', args: { command: 'rm -rf build' } } },
    })
    muster.app.tabs.open(room)
    const box = await until(() => screen.queryByLabelText('Message the room'))
    fireEvent.input(box, { target: { value: '@ada clean up' } })
    await wait(100)
    fireEvent.click(screen.getByText('Send'))
    fireEvent.click(await until(() => screen.queryByText('Deny')))
    await until(() => document.querySelector('[data-outcome=replied]')?.textContent?.includes('left alone'))
    expect(muster.hermes.commands).toEqual([])
  })

  it('records its result in recent activity, and whom a reply pulled in', async () => {
    const script = ({ profile }) => ({ delayMs: 2000, text: profile === 'ada' ? 'Ask @bob now' : 'Done' })
    const { muster, room } = await hosted({ kind, script })
    await done(room.send({ text: '@ada go' }))
    if (kind === 'shared') await until(() => muster.app.bots.activity.working.value.has('local/ada'))
    await settled(room)
    await wait(10_000)
    expect(muster.app.bots.activity.working.value.size).toBe(0)
    expect(muster.app.inbox.recent.value.value).toMatchObject([{ kind: 'room', text: 'Done' }])
    expect((await logOf(room)).find(({ kind }) => kind === 'turn')).toMatchObject({ to: ['local/bob'] })
  })

  it('stops', async () => {
    const { muster, room } = await hosted({ kind, script: () => ({ hold: gate().opened }) })
    await done(room.send({ text: 'one' }))
    await until(() => muster.hermes.calls.length)
    await done(room.stop())
    expect(room.running.value).toBe(false)
    expect(await transcript(room)).toEqual(['user: one', 'ada stopped'])
  })

  it('shows a failed turn and one that a crash left in doubt, and retries each', async () => {
    const { muster, room } = await hosted({ kind, script: () => ({ error: { status: 401, message: 'bad key' } }) })
    const trouble = () => until(() => room.log.state.value.troubles[0])
    await ask(room, '@ada one')
    expect(await trouble()).toMatchObject({ bot: 'local/ada', outcome: 'failed', text: expect.stringMatching(/key/) })
    muster.hermes.script = () => ({ hold: gate().opened })
    await done(room.retry('local/ada'))
    await until(() => muster.hermes.calls.length === 2)
    muster.hermes.kill()
    const doubt = await trouble()
    expect(doubt.outcome).toBe('uncertain')

    muster.hermes.script = () => 'done at last'
    await done(room.retry(doubt.bot!))
    await says(room, 'done at last')
    await settled(room)
    expect(room.log.state.value.troubles).toEqual([])
    expect(muster.hermes.calls).toHaveLength(3)
  })

  it('does not double a message whose answer was lost', async () => {
    const { muster, room } = await hosted({ kind })
    muster.hermes.faults.dropAnswer('groups.send')
    await expect(done(room.send({ text: '@ada one' }))).rejects.toThrow()
    muster.hermes.faults.clear()
    await ask(room, '@ada one')
    expect(await transcript(room)).toEqual(['user: @ada one', 'ada: I am ada'])
  })

  it('refuses what it cannot do, with the reason, and sends nothing', async () => {
    const { room, kept } = await hosted({ kind })
    await expect(done(room.configure({ members: ['local/ada', 'local/cy'] }))).rejects.toThrow(room.lacks('members'))
    await expect(done(room.stop('local/ada'))).rejects.toThrow(room.lacks('stop-one'))
    await expect(done(room.newTopic())).rejects.toThrow(room.lacks('topic'))
    await expect(done(room.send({ text: 'x', steer: 'local/ada' }))).rejects.toThrow(room.lacks('steer'))
    await expect(done(room.send({ text: '@nobody hi' }))).rejects.toThrow('Nobody in this room is called @nobody')
    await expect(done(room.send({ text: '语'.repeat(22_000) }))).rejects.toThrow('64 KB')
    expect(kept.events).toEqual([])
  })

  it('is renamed on the gateway, and follows a rename or a disbanding made elsewhere', async () => {
    const { muster, room, kept } = await hosted({ kind })
    await done(room.configure({ name: 'Mine', pinned: true }))
    expect(kept.name).toBe('Mine')
    const other = await launch({ kind, hermes: muster.hermes })
    await done((await only(other)).configure({ name: 'Yours' }))
    muster.desktop.panes.show('muster:bots')
    await until(() => room.definition.value.name === 'Yours' && room.definition.value.pinned)
    await done(other.app.rooms.delete(await only(other)))
    await until(() => kept.disbandedAt)
    await until(() => muster.app.rooms.all.value.length === 0)
  })

  it('stays listed while offline, and once deleted then is disbanded later', async () => {
    const { muster, room, kept } = await hosted({ kind })
    muster.hermes.goOffline()
    await wait(1000)
    await done(room.catchUp())
    expect(room.sync.value.problem).toBeTruthy()
    await done(muster.app.rooms.delete(await only(muster)))
    muster.close()
    muster.hermes.goOnline()
    await muster.reload()
    await until(() => kept.disbandedAt)
    expect(muster.app.rooms.all.value).toEqual([])
  })

  it('polls only while it works or is on screen', async () => {
    const { muster, room, kept } = await hosted({ kind, shell: true })
    await ask(room, 'one')
    await wait(25_000)
    const resting = groupCalls(muster)
    await wait(120_000)
    expect(groupCalls(muster)).toBe(resting)

    muster.app.tabs.open(room)
    await until(() => screen.queryAllByText('I am bob').length)
    await wait(100)
    kept.append('message.member', { member_id: 'ada', text: 'news' })
    await until(() => screen.queryAllByText('news').length, kind === 'shared' ? 300 : 5500)
    muster.app.services.desktop.surfaces.closeTab(`room-${room.id}`)
    await wait(1000)
    const closed = groupCalls(muster)
    await wait(120_000)
    expect(groupCalls(muster)).toBe(closed)
  })
})

describe('the newest hosted rooms', () => {
  const kind = 'shared'

  it('pause at their limit and continue', async () => {
    const { room, muster } = await hosted({
      kind,
      script: ({ profile }) => (profile === 'ada' ? '@bob go' : '@ada go'),
    })
    await ask(room, '@ada start')
    expect(room.log.state.value.paused).toBe('rounds')
    const { length } = muster.hermes.calls
    muster.hermes.script = () => 'finished'
    await done(Promise.all([room.continue(), room.continue()]))
    await says(room, 'finished')
    expect(room.log.state.value.paused).toBeUndefined()
    expect(muster.hermes.calls).toHaveLength(length + 1)
  })

  it('give members the purpose and notes, and carry files both ways', async () => {
    const { room, muster } = await hosted({ kind }, { purpose: 'Plan the launch' })
    await done(room.configure({ notes: 'Friday' }))
    const file = { name: 'a.png', mime: 'image/png', base64: 'aGk=' }
    await ask(room, '', { files: [file] })
    expect(muster.hermes.calls[0]?.prompt).toContain('Plan the launch\nFriday')

    const there = await only(await launch({ kind, hermes: muster.hermes }))
    await says(there, 'I am bob')
    const [message]: any = await logOf(there)
    expect(await done(there.attachments.read(message.files[0]))).toEqual(file)
    expect(there.definition.value).toMatchObject({ purpose: 'Plan the launch', notes: 'Friday' })
    await expect(done(room.send({ text: 'x', files: Array(9).fill(file) }))).rejects.toThrow('8 files')
  })

  it('go on after a turn in doubt is discarded, and run a turn that was put off', async () => {
    const { room, muster } = await hosted({ kind, script: () => ({ hold: gate().opened }) })
    await done(room.send({ text: 'one' }))
    await until(() => muster.hermes.calls.length)
    muster.hermes.kill()
    muster.hermes.deleteProfile('bob')
    await until(() => room.log.state.value.troubles[0])
    await done(room.dismiss('local/ada'))
    await until(() => room.log.state.value.troubles.map(({ bot }) => bot).join() === 'local/bob')

    muster.hermes.addProfile('bob')
    muster.hermes.script = () => 'back'
    await done(room.retry('local/bob'))
    await says(room, 'back')
    expect((await transcript(room)).filter((line) => line.startsWith('user'))).toEqual(['user: one'])
  })

  it('are found under the profile in front, and keep a lent bot apart from its local namesake', async () => {
    const hermes = machine({ kind })
    const lent = { member_id: 'far', profile: 'cy', handle: 'far', target: { kind: 'peer', peer_id: 'p1' } }
    await madeByBotMode(hermes, 'ada', [lent])
    const muster = await launch({ kind, hermes })
    void muster.desktop.switchTo('ada')
    muster.desktop.panes.show('muster:bots')
    const room = await only(muster)
    await until(() => room.log.state.value.latest)
    expect(room.definition.value.members).not.toContain('local/cy')
    expect(room.seated.value.at(-1)).toMatchObject({ title: 'far', handle: 'far' })
  })
})

describe('the choice of hosting is disabled with the reason', () => {
  const seven = [...'abcdefg']
  it.each([
    ['older', {}, ['ada', 'bob'], /too old to host rooms/],
    ['classic', {}, ['ada', 'bob'], /too old to host rooms/],
    ['strict', { persistent: false }, ['ada', 'bob'], /no gateway running that outlasts Desktop/],
    ['shared', { driver: false }, ['ada', 'bob'], /no gateway running that outlasts Desktop/],
    ['shared', {}, seven, /6 bots at most/],
    ['shared', {}, ['ada', 'lab/rex'], /on one machine/],
  ] as const)('on %s with %o and %j', async (kind, hosting, bots, reason) => {
    const hermes = machine({ kind, profiles: ['ada', 'bob', ...seven] })
    Object.assign(hostingOf(hermes), hosting)
    const muster = await launch({ kind, hermes })
    const { box } = option(
      muster,
      bots.map((bot) => (bot.includes('/') ? bot : `local/${bot}`)),
    )
    await until(() => screen.queryByText(reason))
    expect(box.disabled).toBe(true)
  })
})

it('says that an early gateway takes no files and no notes', async () => {
  const { room } = await hosted({ kind: 'strict' })
  expect(room.lacks('files')).toMatch(/takes no files/)
  await expect(done(room.configure({ notes: 'x' }))).rejects.toThrow('too old')
})
