// @vitest-environment happy-dom
import { describe, expect, it } from 'vitest'
import { done, KIND_NAMES, launch, type Muster, machine, until, wait } from '../harness/muster'
import { answersOnce, ask, gate, logOf, transcript } from '../harness/room'

const refresh = (muster: Muster) => done(muster.app.bots.roster.refresh())
const names = (muster: Muster) => muster.app.rooms.all.value.map((room) => room.definition.value.name)
const onGateway = (muster: Muster, id: string) => (muster.hermes.profile().ui_meta as any).muster?.rooms?.[id]

async function reconnect(muster: Muster) {
  muster.hermes.goOnline()
  await until(() => muster.app.bots.roster.machines.value[0]?.state.value.is === 'ready')
  await wait(500)
}

async function disconnect(muster: Muster) {
  muster.hermes.goOffline()
  await until(() => muster.app.bots.roster.machines.value[0]?.state.value.is === 'offline')
}

function moveTo(muster: Muster, name: string, group: { id: string; name: string } | null) {
  return done(muster.app.bots.roster.updateMeta(muster.bot(name), () => ({ own: { group } })))
}

describe.each(KIND_NAMES)('a room’s definition on %s', (kind) => {
  it('gives a new room of an old name a new id and new sessions', async () => {
    const muster = await launch({ kind, script: answersOnce })
    const name = 'N'.repeat(64)
    const old = await muster.room(['ada', 'bob'], { name })
    await ask(old, '@ada secret')
    await done(muster.app.rooms.delete(old))
    const room = await muster.room(['ada', 'bob'], { name })
    await done(room.catchUp())
    await ask(room, '@ada fresh')

    const [before, after] = muster.hermes.calls
    expect(room.id).not.toBe(old.id)
    expect(after!.session).not.toBe(before!.session)
    expect(after!.messages).toHaveLength(1)
    expect(await transcript(room)).toEqual(['user: @ada fresh', 'ada: re ada fresh'])
  })

  it('stops, erases and unloads a room that is deleted in the middle of a turn', async () => {
    const muster = await launch({ kind, script: () => ({ text: 'half', hold: gate().opened }) })
    const room = await muster.room()
    await done(room.send({ text: 'go' }))
    await until(() => muster.hermes.calls.length)
    await done(muster.app.rooms.delete(room))
    // A bot's own backend unloads its sessions by itself, 20 s after Desktop has let its socket go.
    await wait(kind === 'older' ? 30_000 : 3000)

    const backends = [...muster.hermes.backends.values()]
    expect(names(muster)).toEqual([])
    expect(await logOf(room)).toEqual([])
    expect(muster.hermes.calls).toHaveLength(1)
    expect(backends.flatMap(({ working }) => [...working])).toEqual([])
    // A shared gateway decides for itself what stays loaded.
    if (kind !== 'shared') expect(backends.flatMap(({ sessions }) => [...sessions.keys()])).toEqual([])
  })

  it('keeps a room that was deleted offline deleted', async () => {
    const muster = await launch({ kind })
    const room = await muster.room()
    await wait(200)
    await disconnect(muster)
    await done(muster.app.rooms.delete(room))
    muster.hermes.goOnline()
    await muster.reload()
    await wait(500)
    expect(names(muster)).toEqual([])
    expect(names(await launch({ kind, hermes: muster.hermes }))).toEqual([])
  })

  it('takes a deleted bot’s seat away for good', async () => {
    const muster = await launch({ kind })
    const room = await muster.room(['ada', 'bob', 'cy'], { muted: ['local/bob'], lead: 'local/bob' })
    muster.hermes.deleteProfile('bob')
    muster.app.bots.deleted.emit('local/bob')
    await refresh(muster)
    muster.hermes.addProfile('bob')
    await refresh(muster)
    await until(() => muster.bot('bob'))
    expect(room.definition.value).toMatchObject({ members: ['local/ada', 'local/cy'], muted: [] })
    expect(room.definition.value.lead).toBeUndefined()
  })
})

describe.each(KIND_NAMES.filter((kind) => kind !== 'older'))('two computers on %s', (kind) => {
  async function pair(bots?: string[]) {
    const first = await launch({ kind, script: answersOnce, ...(bots && { profiles: bots }) })
    const here = await first.room(bots)
    await until(() => onGateway(first, here.id))
    const second = await launch({ kind, hermes: first.hermes })
    return { first, here, second, there: await until(() => second.app.rooms.byId.value.get(here.id)) }
  }

  it('agree on a room of 12, in its order', async () => {
    const bots = [...'lkjihgfedcba'].map((letter) => `bot-${letter}`)
    const { first, here, there } = await pair(bots)
    expect(there.definition.value.members).toEqual(bots.map((bot) => `local/${bot}`))
    expect(JSON.stringify(onGateway(first, here.id)).length).toBeLessThan(400)
  })

  it('keep both edits when each changed another setting offline, and the later of two to one', async () => {
    const { first, here, second, there } = await pair()
    await disconnect(first)
    await done(here.configure({ notes: 'Ship on Friday', name: 'Early' }))
    await wait(1000)
    await done(there.configure({ pinned: true, name: 'Late', notes: '' }))
    await reconnect(first)
    await reconnect(second)
    await refresh(first)
    await refresh(second)

    const agreed = { notes: 'Ship on Friday', pinned: true, name: 'Late' }
    for (const room of [here.definition.value, there.definition.value, onGateway(first, here.id)]) {
      expect(room).toMatchObject(agreed)
    }
    const { length } = first.hermes.rpcsOf('profiles.configure')
    await refresh(first)
    await refresh(second)
    await wait(200)
    expect(first.hermes.rpcsOf('profiles.configure')).toHaveLength(length)
  })

  it('let no later edit, and no restored profile, bring back a room that the other deleted', async () => {
    const { first, here, second, there } = await pair()
    await ask(there, '@ada hello')
    const backup = structuredClone(first.hermes.profile().ui_meta)
    await done(first.app.rooms.delete(here))
    await wait(1000)
    await done(there.configure({ name: 'Renamed' }))
    await until(() => names(second).length === 0)
    await wait(200)
    expect(await logOf(there)).toEqual([])

    first.close()
    first.hermes.profile().ui_meta = backup
    await second.reload()
    await until(() => onGateway(second, here.id).deleted)
    expect(names(second)).toEqual([])
  })

  it('give a group one room, which follows the group and outlives it', async () => {
    const first = await launch({ kind, script: answersOnce })
    const group = { id: 'g1', name: 'Crew' }
    for (const bot of ['ada', 'bob']) await moveTo(first, bot, group)
    const room = first.app.rooms.ofGroup('g1')!
    const second = await launch({ kind, hermes: first.hermes })
    expect(second.app.rooms.ofGroup('g1')?.id).toBe(room.id)
    await done(room.configure({ members: ['local/bob', 'local/ada'] }))
    await ask(room, '@ada hello')

    await moveTo(first, 'cy', group)
    await moveTo(first, 'ada', null)
    for (const bot of ['bob', 'cy']) await moveTo(first, bot, { ...group, name: 'Band' })
    expect(room.definition.value).toMatchObject({ name: 'Band', members: ['local/bob', 'local/cy'] })
    for (const bot of ['bob', 'cy']) await moveTo(first, bot, null)
    expect(first.app.rooms.all.value).toEqual([room])
    expect(room.definition.value.members).toEqual([])
    expect(await transcript(room)).toEqual(['user: @ada hello', 'ada: re ada hello'])
  })

  it('start a group afresh when its room is deleted', async () => {
    const muster = await launch({ kind, script: answersOnce })
    for (const bot of ['ada', 'bob']) await moveTo(muster, bot, { id: 'g1', name: 'Crew' })
    const old = muster.app.rooms.ofGroup('g1')!
    await ask(old, 'hello')
    await done(muster.app.rooms.delete(old))
    const room = muster.app.rooms.ofGroup('g1')!
    await done(room.catchUp())
    expect(room.id).not.toBe(old.id)
    expect(await logOf(room)).toEqual([])
  })
})

it('keeps the seat of a member whose machine is offline when settings are saved', async () => {
  const lab = machine({ profiles: ['rex'] })
  const muster = await launch({ connections: [{ id: 'lab', label: 'Lab', kind: 'remote', hermes: lab }] })
  await until(() => muster.bot('lab/rex'))
  const { id } = await muster.room(['ada', 'lab/rex'])
  lab.goOffline()
  await muster.reload()
  const room = muster.app.rooms.byId.value.get(id)!
  await done(room.configure({ purpose: 'Plan' }))
  expect(room.definition.value.members).toEqual(['local/ada', 'lab/rex'])
})

it('says when a gateway will not take a room, and copies it once it does', async () => {
  const muster = await launch()
  muster.hermes.faults.fail('profiles.configure', { code: 5064, message: 'read-only disk' }, { times: Infinity })
  const room = await muster.room()
  expect(await until(() => muster.app.rooms.definitions.problems.value.local)).toMatch(/saved here.*read-only disk/)
  muster.hermes.faults.clear()
  await until(() => onGateway(muster, room.id) && !muster.app.rooms.definitions.problems.value.local)
})
