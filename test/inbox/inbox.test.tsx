// @vitest-environment happy-dom
import { fireEvent, screen } from '@testing-library/preact'
import { describe, expect, it } from 'vitest'
import { done, KIND_NAMES, type Muster, until, wait } from '../harness/muster'
import { ask, settled, transcript } from '../harness/room'
import { chat, chatToEnd, launchAsking, openBotChat } from './chats'

const items = (muster: Muster) => muster.app.inbox.items.value
const lastReply = (muster: Muster) => muster.desktop.chat.view.get().messages.at(-1)?.text ?? ''
const click = async (text: string) => fireEvent.click(await until(() => screen.queryByText(text)))

describe.each(KIND_NAMES)('the inbox on %s', (kind) => {
  it('answers an approval of a hidden room, lists it once, and records it', async () => {
    const muster = await launchAsking({ kind, shell: true })
    const room = await muster.room(['ada', 'bob'], { style: 'round' })
    await done(room.send({ text: '@bob tidy' }))
    await until(() => screen.queryByLabelText('Inbox: 1 working, 1 waiting'))
    await wait(5000)
    expect(items(muster)).toMatchObject([{ bot: 'local/bob', place: 'Team' }])
    muster.desktop.pressKey('mod+shift+y')
    muster.desktop.runCommand('Muster: Open inbox')
    await click('Allow once')
    await settled(room)
    expect(muster.hermes.commands).toHaveLength(1)
    expect((await transcript(room))[1]).toMatch(/^bob: Did/)
    await until(() => screen.queryByText('Allow once: rm -rf old') && screen.queryByText('Nothing needs you.'))
    expect(muster.app.inbox.recent.value.value.find(({ kind }) => kind === 'approval')?.link).toEqual({ room: room.id })
  })

  it('shows a room’s approval in a window opened later, and tells it when its answer fails', async () => {
    const first = await launchAsking({ kind })
    const room = await first.room(['ada', 'bob'], { style: 'round' })
    await done(room.send({ text: '@bob tidy' }))
    await until(() => items(first)[0])
    const second = await launchAsking({ kind, hermes: first.hermes, computer: first.computer })
    const { answer } = (await until(() => items(second)[0], 500)).request!
    await expect(done(answer(['maybe']))).rejects.toThrow('not among the choices')
    await done(answer(['once']))
    await settled(room)
    expect(first.hermes.commands).toHaveLength(1)
    await expect(done(answer(['once']))).rejects.toThrow('did not answer')
  })

  it.each([
    ['tidy', 'approval', 'deny'],
    ['plan', 'questions', 'Tue'],
  ])('answers %s in a Bot Chat that is no longer in front', async (text, asks, answer) => {
    const muster = await launchAsking({ kind })
    await openBotChat(muster, 'ada')
    await chat(muster, text)
    await until(() => items(muster)[0])
    await openBotChat(muster, 'bob')
    await wait(5000)
    expect(items(muster)).toMatchObject([{ bot: 'local/ada', place: 'Bot Chat', request: { request: { kind: asks } } }])
    await done(items(muster)[0].request!.answer([answer]))
    expect(items(muster)).toEqual([])
    const { toolResults } = await until(() => muster.hermes.calls.find((call) => call.toolResults[0]))
    expect(toolResults[0]).toMatch(asks === 'approval' ? /denied|blocked/i : /"user_response": ?"Tue"/)
    expect(muster.hermes.commands).toEqual([])
  })

  it('drops what was answered in the chat, leaves the stream with Desktop, and then asks nothing', async () => {
    const muster = await launchAsking({ kind })
    await chat(muster, 'slow')
    const { request } = (await until(() => items(muster)[0])).request!
    const { line, liveId } = muster.desktop.chat.view.get()
    await done(line.client.request('approval.respond', { session_id: liveId, request_id: request.id, choice: 'once' }))
    // An older gateway tells nothing until the command has ended.
    await until(() => items(muster).length === 0, kind === 'older' ? 70_000 : 3000)
    await until(() => lastReply(muster).startsWith('Did'), 70_000)
    expect(muster.app.inbox.recent.value.value).toMatchObject([{ text: 'Asked to run: rm -rf old; sleep 60' }])
    await wait(3000)
    const calls = muster.hermes.rpcs.length
    await wait(10_000)
    expect(muster.hermes.rpcs.length).toBe(calls)
  })

  it('keeps a failed turn over a reload, until the chat goes on', async () => {
    const muster = await launchAsking({ kind })
    await openBotChat(muster, 'ada')
    await chat(muster, 'fail')
    const { id } = await until(() => items(muster)[0])
    await muster.reload()
    await wait(100)
    expect(items(muster)).toMatchObject([{ id, kind: 'failed-turn', text: expect.stringContaining('refused') }])
    items(muster)[0].open()
    await until(() => muster.desktop.chat.view.get().liveId)
    muster.hermes.script = () => 'Fine.'
    await chatToEnd(muster, 'again')
    expect(items(muster)).toEqual([])
  })

  it('leaves a turn of Muster’s own in an open Bot Chat to the feature that runs it', async () => {
    const muster = await launchAsking({ kind })
    await openBotChat(muster, 'ada')
    const conversation = { id: muster.desktop.chat.view.get().storedId!, ownBackend: true }
    const request = { profile: 'ada', conversation, ref: 'r123', text: 'fail r123', keepTicket: async () => {} }
    const turn = muster.app.services.connections.get('local').startTurn(request)
    expect((await done(turn.result)).outcome).toBe('failed')
    await wait(3000)
    expect(items(muster)).toEqual([])
  })
})

it('finds an approval that was raised before the plugin loaded', async () => {
  const muster = await launchAsking()
  await chat(muster, 'tidy')
  const { id } = await until(() => items(muster)[0])
  await muster.reloadPlugin()
  expect((await until(() => items(muster)[0])).id).toBe(id)
})

it('says so when an answer comes too late', async () => {
  const muster = await launchAsking()
  await chat(muster, 'tidy')
  const { answer } = (await until(() => items(muster)[0])).request!
  await done(answer(['deny']))
  await expect(done(answer(['once']))).rejects.toThrow('answered already')
})

it('keeps a request while the gateway cannot be asked, and drops it when its session has gone', async () => {
  const muster = await launchAsking()
  await chat(muster, 'tidy')
  await until(() => items(muster)[0])
  muster.hermes.faults.fail('approval.pending', { code: 5004, message: 'busy' }, { times: 99 })
  await wait(10_000)
  expect(items(muster)).toHaveLength(1)
  muster.hermes.faults.clear()
  muster.hermes.faults.fail('approval.pending', { code: 4001, message: 'session not found' })
  await until(() => items(muster).length === 0, 5000)
})

it('stores no password', async () => {
  const muster = await launchAsking({ shell: true })
  await chat(muster, 'root')
  muster.desktop.runCommand('Muster: Open inbox')
  fireEvent.input(await until(() => screen.queryByLabelText('Password')), { target: { value: 'hunter2' } })
  await click('Send answer')
  await until(() => lastReply(muster).startsWith('Did'))
  expect(muster.hermes.rpcsOf('sudo.respond')).toMatchObject([{ params: { password: 'hunter2' } }])
  const stored = await done(muster.app.services.database.use((db) => db.getAll('records')))
  expect(JSON.stringify([stored, { ...localStorage }, { ...sessionStorage }])).not.toContain('hunter2')
})

it('keeps an unsent reply while closed, sends it to the room, and filters activity by bot', async () => {
  const muster = await launchAsking({ shell: true })
  const room = await muster.room(['ada', 'bob'], { style: 'round' })
  await ask(room, '@ada call me')
  muster.app.inbox.record({ id: 'r', kind: 'routine', bot: 'local/cy', place: 'Digest', text: 'Three letters', at: 1 })
  muster.desktop.runCommand('Muster: Open inbox')
  fireEvent.input(await until(() => screen.queryByLabelText('Reply')), { target: { value: '@bob yes' } })
  fireEvent.click(screen.getByLabelText('Close'))
  muster.desktop.runCommand('Muster: Open inbox')
  await click('Reply')
  await until(() => items(muster).length === 0)
  await settled(room)
  expect(await transcript(room)).toContain('user: @bob yes')
  const rows = () => screen.getByLabelText('Recent activity').querySelectorAll('button')
  await until(() => rows().length === 3)
  fireEvent.change(screen.getByLabelText('Show activity of'), { target: { value: 'local/cy' } })
  expect([...rows()].map((row) => row.textContent)).toEqual([expect.stringContaining('Cy · Digest')])
})

it.each([
  ['# Report\n\nBODY\n\n**Ship it**, @user?', /^Ship it, @user\?$/],
  ['BODY So shall we ship it, @user?', /^….{60,} So shall we ship it, @user\?$/],
])('lists the question of a long reply, not its start %#', async (reply, shown) => {
  const muster = await launchAsking({ script: () => reply.replace('BODY', 'Some words. '.repeat(100)) })
  await ask(await muster.room(), '@ada report')
  expect(items(muster)[0].text).toMatch(shown)
})
