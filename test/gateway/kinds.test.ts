// @vitest-environment happy-dom
import { describe, expect, it } from 'vitest'
import { listConversations } from '../../src/gateway/bot-chat'
import { done, launch, until, wait } from '../harness/muster'
import { gate } from '../harness/room'
import { evictEvents } from '../simulated/gateway/kinds/shared/events'
import { newSession } from '../simulated/gateway/stored-sessions'

const connectionOf = (muster) => muster.app.services.connections.get('local')

const start = (muster, more = {}) =>
  connectionOf(muster).startTurn({
    profile: 'ada',
    conversation: { title: 'Test', ending: 'Test' },
    ref: 'ref-1',
    text: 'hi ref-1',
    keepTicket: async () => {},
    ...more,
  })

const using = (name, args) => (call) => call.toolResults[0] ?? { tool: { name, args } }

describe('on a shared gateway', () => {
  it('conversations are listed whether or not they are loaded', async () => {
    const muster = await launch({ kind: 'shared' })
    muster.hermes.profile('ada').sessions.push(newSession({ title: 'Closed' }))
    await done(start(muster).result)
    const listed = await done(listConversations(connectionOf(muster), 'ada'))
    expect(listed.map(({ title }) => title)).toEqual(['Test', 'Closed'])
  })

  it('a bot that runs a gateway of its own has a Bot Chat', async () => {
    const muster = await launch({ kind: 'shared', profiles: { ada: { config: { gateway: { standalone: true } } } } })
    const { id } = await done(muster.app.bots.chats.find(muster.bot('ada')))
    expect(muster.hermes.profile('ada').sessions).toMatchObject([{ id, title: 'Bot Chat' }])
  })

  it('a turn goes on streaming when events are counted from 1 again', async () => {
    const script = () => ({ text: [...'abcdefgh'], chunkMs: 100, hold: gate().opened })
    const muster = await launch({ kind: 'shared', script })
    const turn = start(muster)
    await until(() => turn.progress.value.text.startsWith('abcd'))
    for (const session of muster.hermes.backend().sessions.values()) evictEvents(session)
    await wait(1000)
    expect(turn.progress.value.text).toBe('abcdefgh')
  })

  it('pictures that it would refuse go as files', async () => {
    const muster = await launch({ kind: 'shared' })
    const types = ['bmp', ...Array(11).fill('png')]
    const files = types.map((type, at) => ({ name: `${at}.${type}`, mime: `image/${type}`, base64: 'AAAA' }))
    expect(await done(start(muster, { files }).result)).toMatchObject({ outcome: 'replied' })
    expect(muster.hermes.calls[0].images).toBe(10)
    expect(muster.hermes.calls[0].prompt).toMatch(/0\.bmp[\s\S]*11\.png/)
  })

  it('Stop names its own turn, even where a begun prompt cannot be cancelled', async () => {
    const muster = await launch({ kind: 'shared', script: () => ({ text: 'so', hold: gate().opened }) })
    delete muster.hermes.methods['prompt.cancel']
    const turn = start(muster)
    await until(() => turn.progress.value.text)
    turn.stop()
    expect(await done(turn.result)).toMatchObject({ outcome: 'stopped' })
    expect(muster.hermes.rpcsOf('session.interrupt')).toMatchObject([{ params: { execution_generation: 1 } }])
  })

  it('a password that it does not take is not shown as given', async () => {
    const muster = await launch({ kind: 'shared', script: using('terminal', { command: 'sudo ls' }) })
    const turn = start(muster)
    const { id } = await until(() => turn.progress.value.requests[0])
    await expect(done(turn.answer(id, ['hunter2']))).rejects.toThrow('Desktop’s own chat view')
    expect(turn.progress.value.requests).toMatchObject([{ kind: 'password' }])
  })
})

it.each(['strict', 'shared'] as const)(
  'a batch of questions, which %s does not announce, is answered',
  async (kind) => {
    const questions = [{ question: 'Day?' }, { question: 'Hour?' }]
    const turn = start(await launch({ kind, script: using('clarify', { questions }) }))
    const { id } = await until(() => turn.progress.value.requests[0])
    await done(turn.answer(id, ['Monday', 'noon']))
    expect(await done(turn.result)).toMatchObject({ text: expect.stringMatching(/Monday[\s\S]*noon/) })
  },
)
