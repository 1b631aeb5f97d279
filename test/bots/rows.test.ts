// @vitest-environment happy-dom
import { describe, expect, it } from 'vitest'
import { troubleOf } from '../../src/bots/trouble'
import { done, KIND_NAMES, launch, machine, until, wait } from '../harness/muster'
import { ask, settled } from '../harness/room'
import { append } from '../simulated/gateway/stored-sessions'

const LISTING_KINDS = KIND_NAMES.filter((kind) => kind !== 'older')
const open = (muster, name) => done(muster.app.bots.chats.open(muster.bot(name)))
const send = (muster, text) => done(muster.desktop.composer.send(text))
const unread = ({ app: { bots } }) => bots.roster.bots.value.flatMap(({ id }) => (bots.marks.isUnread(id) ? [id] : []))
async function refresh(muster) {
  await done(muster.app.bots.roster.refresh())
  await wait(20)
}

describe.each(KIND_NAMES)('a row on %s', (kind) => {
  const script = ({ prompt }) => ({ delayMs: 2000, text: `About ${prompt}: ${'and so on '.repeat(20)}` })

  it('shows what is sent and received at once, and only its bot looks busy', async () => {
    const muster = await launch({ kind, script })
    const { activity } = muster.app.bots
    await open(muster, 'ada')
    await wait(100)
    muster.hermes.faults.delay('profiles.list', 20_000, { times: Infinity })
    await send(muster, 'tea')
    expect(muster.bot('ada').chat.preview).toBe('tea')
    await wait(500)
    expect([...activity.working.value]).toEqual(['local/ada'])
    await until(() => muster.desktop.chat.view.get().messages.at(-1).streaming === false)
    expect(muster.bot('ada').chat.preview).toMatch(/^About tea/)
    await wait(500)
    expect([[...activity.working.value], [...activity.active.value]]).toEqual([[], ['local/ada']])
    await wait(91_000)
    expect(activity.active.value.size).toBe(0)
  })

  it('is unread after a reply in the background, across a reload, until its chat is viewed', async () => {
    const muster = await launch({ kind, script })
    await open(muster, 'ada')
    await send(muster, 'hello')
    await wait(3000)
    await send(muster, 'tea')
    await open(muster, 'bob')
    await refresh(muster)
    expect(unread(muster)).toEqual([])
    await wait(3000)
    expect(unread(muster)).toEqual(['local/ada'])
    await muster.reload()
    await refresh(muster)
    expect(unread(muster)).toEqual(['local/ada'])
    await open(muster, 'ada')
    await open(muster, 'bob')
    await refresh(muster)
    expect(unread(muster)).toEqual([])
  })

  it('stays read when a reply that was watched is listed later', async () => {
    const muster = await launch({ kind, script })
    await open(muster, 'ada')
    await send(muster, 'tea')
    await wait(3000)
    await open(muster, 'bob')
    await refresh(muster)
    expect(unread(muster)).toEqual([])
  })

  it('is unread while a tab covers its chat', async () => {
    const muster = await launch({ kind, script })
    await open(muster, 'ada')
    await send(muster, 'tea')
    muster.app.services.desktop.surfaces.openTab('cover', 'Cover', () => null)
    await wait(3000)
    expect(unread(muster)).toEqual(['local/ada'])
    await open(muster, 'ada')
    await until(() => unread(muster).length === 0)
  })

  it('is untouched by a reply in a room', async () => {
    const muster = await launch({ kind })
    await open(muster, 'ada')
    await open(muster, 'cy')
    const room = await muster.room(['ada', 'bob'])
    await ask(room, '@ada hello')
    await settled(room)
    await refresh(muster)
    expect(muster.hermes.calls[0].profile).toBe('ada')
    expect([unread(muster), muster.bot('ada').chat.preview]).toEqual([[], ''])
    expect(muster.app.bots.activity.active.value.has('local/ada')).toBe(true)
  })

  it('names the cause of a failed turn, across a reload, until the next one', async () => {
    const muster = await launch({ kind, script: () => ({ error: { status: 401, message: 'Invalid key' } }) })
    const trouble = (name) => troubleOf(muster.app.bots, muster.bot(name))
    await open(muster, 'ada')
    await send(muster, 'tea')
    await until(() => trouble('ada'))
    await muster.reload()
    await refresh(muster)
    expect(trouble('ada')).toEqual({ cause: 'Sign-in', detail: expect.stringContaining('Invalid key') })
    expect(trouble('bob')).toBeUndefined()
    muster.hermes.script = () => 'Better.'
    await open(muster, 'ada')
    await send(muster, 'again')
    await until(() => !trouble('ada'))
  })
})

describe.each(LISTING_KINDS)('a chat written elsewhere on %s', (kind) => {
  it('is previewed without a click, marks nothing at first sight, and is unread once it grows', async () => {
    const hermes = machine({ kind })
    const chat = hermes.addSession('ada', { title: 'Bot Chat', hidden: true, messages: ['first', 'ok'] })
    hermes.addSession('ada', { title: 'Side', messages: ['newer, and elsewhere'] })
    const muster = await launch({ kind, hermes })
    await until(() => muster.bot('ada').chat?.preview === 'ok')
    await wait(50)
    expect([unread(muster), hermes.started, hermes.rpcsOf('profiles.configure')]).toEqual([[], ['default'], []])

    muster.desktop.panes.show('muster:bots')
    append(chat, { role: 'user', text: 'again' })
    append(chat, { role: 'assistant', text: 'ok' })
    await until(() => unread(muster).includes('local/ada'), 30_000)
  })

  it('is unread when it is the first that a known bot has', async () => {
    const muster = await launch({ kind })
    await wait(2000)
    muster.hermes.addSession('bob', { title: 'Bot Chat', messages: ['Message from 🤖 ada (@ada): hi', 'Hello'] })
    await refresh(muster)
    expect(unread(muster)).toEqual(['local/bob'])
  })
})

it('stops looking busy when Desktop has loaded its chat anew', async () => {
  const muster = await launch()
  await open(muster, 'ada')
  const { busyBySession, focusedSessionId } = muster.desktop.state
  busyBySession.set({ [focusedSessionId.get()]: true })
  expect(muster.app.bots.activity.working.value.size).toBe(1)
  focusedSessionId.set('anew')
  expect(muster.app.bots.activity.working.value.size).toBe(0)
})

it('stops looking busy when that happens behind another chat', async () => {
  const muster = await launch({ script: () => ({ delayMs: 2000, text: 'Yes.' }) })
  await open(muster, 'ada')
  const { busyBySession, focusedSessionId } = muster.desktop.state
  const old = focusedSessionId.get()
  await open(muster, 'bob')
  const payload = { stored_session_id: muster.bot('ada').chat.id }
  muster.desktop.events.emit({ type: 'session.info', session_id: 'anew', profile: 'ada', payload })
  busyBySession.set({ [old]: true, anew: true })
  expect([...muster.app.bots.activity.working.value]).toEqual(['local/ada'])
  busyBySession.set({ [old]: true, anew: false })
  expect(muster.app.bots.activity.working.value.size).toBe(0)
})

it.each(KIND_NAMES)('says "No model" on %s only where the gateway lists models', async (kind) => {
  const hermes = machine({ kind })
  hermes.profile('ada').config.model = {}
  const muster = await launch({ kind, hermes })
  const causes = ['ada', 'bob'].map((name) => troubleOf(muster.app.bots, muster.bot(name))?.cause)
  expect(causes).toEqual([['classic', 'strict'].includes(kind) ? 'No model' : undefined, undefined])
})
