// @vitest-environment happy-dom
import { describe, expect, it } from 'vitest'
import { createBot } from '../../src/bots/profile/create-bot'
import { listConversations } from '../../src/gateway/bot-chat'
import { done, KIND_NAMES, launch, machine, until, wait } from '../harness/muster'
import { compress } from '../simulated/gateway'

const sessionsOf = (muster, name = 'ada') => muster.hermes.profile(name).sessions
const onScreen = (muster) => muster.desktop.chat.view.get()
const open = (muster, name = 'ada') => done(muster.app.bots.chats.open(muster.bot(name)))
async function say(muster, text) {
  await done(muster.desktop.composer.send(text))
  await wait(300)
}

describe.each(KIND_NAMES)('a Bot Chat on %s', (kind) => {
  it('opens on the first click, with no model call', async () => {
    const muster = await launch({ kind })
    await open(muster)
    expect(sessionsOf(muster)).toMatchObject([{ title: 'Bot Chat', id: onScreen(muster).storedId }])
    expect(onScreen(muster).liveId).toBeTruthy()
    expect(muster.hermes.calls).toEqual([])
  })

  it('is made once by ten quick clicks, in two windows', async () => {
    const first = await launch({ kind })
    const second = await launch({ kind, hermes: first.hermes, computer: first.computer })
    for (let click = 0; click < 10; click++) {
      for (const muster of [first, second]) void muster.app.bots.chats.open(muster.bot('ada'))
      await wait(1)
    }
    await until(() => [first, second].every((muster) => muster.app.bots.chats.openings.value.size === 0))
    expect(sessionsOf(first)).toHaveLength(1)
    expect([onScreen(first).storedId, onScreen(second).storedId]).toEqual(Array(2).fill(sessionsOf(first)[0].id))
  })

  it('is adopted, even from behind 200 newer sessions', async () => {
    const hermes = machine({ kind })
    const chat = hermes.addSession('ada', { title: 'Bot Chat', hidden: true, messages: ['hi', 'hello'] })
    await wait(1000)
    for (let count = 0; count < 200; count++) hermes.addSession('ada', { title: `Side ${count}`, messages: ['x'] })
    const muster = await launch({ kind, hermes })
    await open(muster)
    expect(onScreen(muster)).toMatchObject({ storedId: chat.id, messages: [{ text: 'hi' }, { text: 'hello' }] })
    expect(sessionsOf(muster)).toHaveLength(201)
  })

  it.each(['session.list', 'session.resume'])('is not made after %s has failed', async (method) => {
    const muster = await launch({ kind })
    await wait(100)
    muster.hermes.faults.fail(method, { message: 'database is locked' })
    await open(muster)
    const { openings } = muster.app.bots.chats
    expect(openings.value.get('local/ada')).toEqual({ is: 'failed', reason: 'database is locked' })
    expect(sessionsOf(muster)).toEqual([])
    await open(muster)
    expect(openings.value.size).toBe(0)
    expect(sessionsOf(muster)).toHaveLength(1)
  })

  it('does not cover a chat that was asked for while it was being looked up', async () => {
    const hermes = machine({ kind })
    const run = hermes.addSession('bob', { title: 'A run', messages: ['go', 'done'] })
    const muster = await launch({ kind, hermes })
    await wait(100)
    hermes.faults.delay('session.list', 3000)
    void muster.app.bots.chats.open(muster.bot('ada'))
    void muster.app.routines.openRun({ store: 'local/bob' } as any, run.id)
    await wait(8000)
    expect(onScreen(muster).storedId).toBe(run.id)
  })

  it('is that of the last bot clicked, however slow the others were', async () => {
    const muster = await launch({ kind })
    await wait(100)
    muster.hermes.faults.delay('session.list', 3000)
    for (const name of ['ada', 'bob', 'cy', 'bob']) void muster.app.bots.chats.open(muster.bot(name))
    await wait(8000)
    expect(onScreen(muster).profile).toBe('bob')
    expect(muster.app.bots.chats.openings.value.size).toBe(0)
  })

  it.each(['/new', ' /RESET '])('starts fresh on %j, and keeps the old chat readable', async (command) => {
    const muster = await launch({ kind })
    await open(muster)
    await say(muster, 'remember the heron')
    const old = onScreen(muster).storedId
    await done(muster.desktop.composer.send(command))
    expect(muster.desktop.composer.text.get()).toBe('')
    await until(() => muster.desktop.toasts.log.length > 0)
    expect(muster.desktop.toasts.log).toMatchObject([{ kind: 'success' }])
    await say(muster, 'what now')
    expect(muster.hermes.calls.at(-1).messages).toEqual([{ role: 'user', text: 'what now' }])
    const fresh = onScreen(muster).storedId

    await muster.reload()
    await open(muster)
    expect(onScreen(muster).storedId).toBe(fresh)
    const ada = muster.bot('ada')
    const listed = await done(listConversations(muster.app.bots.roster.connectionOf(ada), 'ada'))
    expect(listed.find(({ id }) => id === old)?.title).toMatch(/^Earlier chat/)
    await done(muster.app.bots.chats.openConversation(ada, old))
    expect(onScreen(muster).messages[0].text).toBe('remember the heron')
  })

  it('is on screen again, with the reason, when /new fails', async () => {
    const muster = await launch({ kind })
    await open(muster)
    await say(muster, 'remember the heron')
    const old = onScreen(muster).storedId
    muster.hermes.faults.fail('session.list', { message: 'database is locked' })
    await done(muster.desktop.composer.send('/new'))
    await until(() => muster.desktop.toasts.log.length > 0)
    expect([muster.desktop.toasts.log[0].kind, onScreen(muster).storedId]).toEqual(['error', old])
  })

  it('shows an error when opening never completes, and tries again at the next click', async () => {
    const muster = await launch({ kind })
    const { chats } = muster.app.bots
    await wait(100)
    muster.hermes.faults.dropAnswer('session.list')
    void chats.open(muster.bot('ada'))
    await wait(5000)
    expect(chats.openings.value.get('local/ada')).toEqual({ is: 'opening' })
    await until(() => chats.openings.value.get('local/ada')?.is === 'failed', 120_000)
    await open(muster)
    expect([chats.openings.value.size, onScreen(muster).profile]).toEqual([0, 'ada'])
  })

  it('is the same conversation after compression has changed its id', async () => {
    const muster = await launch({ kind, profiles: { ada: { config: { compression: { in_place: false } } } } })
    await open(muster)
    await say(muster, 'remember the heron')
    compress(muster.hermes.backend('ada').liveFor(onScreen(muster).storedId))
    await say(muster, 'and the stork')
    await muster.reload()
    await open(muster)
    expect(onScreen(muster).messages.map(({ text }) => text)).toContain('and the stork')
    await until(() => muster.app.bots.chats.current.value === 'local/ada')
  })

  it('is the fresh one in a window that has not listed the bots since', async () => {
    const first = await launch({ kind })
    await open(first)
    await say(first, 'hi')
    const second = await launch({ kind, hermes: first.hermes })
    await done(first.app.bots.chats.startFresh(first.bot('ada')))
    expect((await done(second.app.bots.chats.find(second.bot('ada')))).id).toBe(onScreen(first).storedId)
  })

  it('does not start fresh in the middle of a turn', async () => {
    const muster = await launch({ kind, script: () => ({ delayMs: 20_000, text: 'late' }) })
    await open(muster)
    await say(muster, 'work')
    await expect(done(muster.app.bots.chats.startFresh(muster.bot('ada')))).rejects.toThrow('still working')
    expect(sessionsOf(muster)).toMatchObject([{ title: 'Bot Chat' }])
  })

  it('is untouched by a new chat, where /new is left to Desktop', async () => {
    const muster = await launch({ kind })
    await open(muster)
    await done(muster.app.bots.chats.newChat(muster.bot('ada')))
    await wait(100)
    await say(muster, 'on the side')
    expect(sessionsOf(muster).map(({ rows }) => rows.length)).toEqual([0, 2])
    expect(muster.bot('ada').chat?.preview).toBe('')
    expect(await done(muster.desktop.composer.send('/new'))).not.toBeNull()
  })
})

describe.each(KIND_NAMES.filter((kind) => kind !== 'older'))('a new bot on %s', (kind) => {
  it('has its chat on screen after one open', async () => {
    const muster = await launch({ kind })

    const draft = { connectionId: 'local', name: 'Dee' }
    await done(createBot(muster.app.bots, draft))
    await open(muster, 'dee')
    expect(onScreen(muster)).toMatchObject({ profile: 'dee', storedId: sessionsOf(muster, 'dee')[0].id })
    expect(muster.hermes.calls).toEqual([])
  })
})

it('starts fresh when the pin names a chat of another title, and a Bot Chat exists too', async () => {
  const hermes = machine()
  const pinned = hermes.addSession('ada', { title: 'Old friend', messages: ['a', 'b'] })
  hermes.addSession('ada', { title: 'Bot Chat', messages: ['c', 'd'] })
  hermes.profile('ada').ui_meta = { 'hermes-bots': { chat: pinned.id } }
  const muster = await launch({ hermes })
  await done(muster.app.bots.chats.startFresh(muster.bot('ada')))
  expect(onScreen(muster).messages).toEqual([])
  expect(hermes.profile('ada').ui_meta['hermes-bots'].chat).toBe(onScreen(muster).storedId)
  expect(sessionsOf(muster).map(({ rows }) => rows.length)).toEqual([2, 2, 0])
})

it.each([0, 100, 1000])('stays in a room that is opened %i ms after a click on a sleeping bot', async (ms) => {
  const muster = await launch()
  const room = await muster.room()
  const opening = muster.app.bots.chats.open(muster.bot('ada'))
  if (ms > 0) await wait(ms)
  muster.app.tabs.open(room)
  await done(opening)
  await wait(5000)
  expect(muster.app.tabs.inFront(room)).toBe(true)
  await open(muster)
  expect(muster.app.tabs.inFront(room)).toBe(false)
})
