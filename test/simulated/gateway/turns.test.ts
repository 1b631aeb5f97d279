import { describe, expect, it } from 'vitest'
import { client, never, pass, start, using, withFakeTimers } from './harness'

withFakeTimers()

const slowly = (call) => ({ text: `re: ${call.prompt}`, delayMs: 1000 })

describe('a turn', () => {
  it('answers the submit first, then streams, and counts usage cumulatively', async () => {
    const { open, socket, events, payloads } = start({ script: () => 'Hello there' })
    const session = await open()
    await session.on('session.title', { title: 'Chat' })
    await pass()
    events.length = 0
    const heardBeforeAnswer = socket.request('prompt.submit', { ...session, text: 'hi' }).then(() => events.length)
    await pass()
    expect(await heardBeforeAnswer).toBe(0)
    expect(events.map((event) => event.type).join(' ')).toBe(
      'message.start thinking.delta message.delta message.delta reasoning.available message.complete session.info',
    )
    await session.say('again')
    expect(payloads('message.complete').map(({ usage }) => usage.total)).toEqual([110, 220])
  })

  it('stays busy between message.complete and session.info', async () => {
    const session = await start({ timing: { settleMs: 170 } }).open()
    await session.say('one')
    expect(await session.say('two')).toEqual({ status: 'queued' })
  })

  it('folds a plain prompt into the running turn', async () => {
    const { open, payloads } = start({ script: slowly })
    const session = await open()
    await session.say('first')
    expect(await session.say('second')).toEqual({ status: 'redirected' })
    await pass(5000)
    expect(payloads('message.complete')).toMatchObject([{ text: expect.stringMatching(/correction.*second$/s) }])
  })

  it('joins queued prompts and leftover steers into one turn', async () => {
    const { hermes, open } = start({ script: slowly })
    const session = await open()
    for (const text of ['first', 'second', 'first', 'third']) await session.say(text, { queued: true })
    await session.on('session.steer', { text: 'fourth' })
    await pass(5000)
    expect(hermes.calls.map((call) => call.prompt)).toEqual(['first', 'second\n\nthird\n\nfourth'])
  })

  it('keeps the partial text when interrupted', async () => {
    const { open, payloads } = start({ script: () => ({ text: 'one two', hold: never }) })
    const session = await open()
    await session.say('count')
    await session.on('session.interrupt')
    await pass()
    expect(payloads('message.complete')).toMatchObject([{ status: 'interrupted', text: 'one two' }])
    expect((await session.resume()).messages.at(-1).text).toBe('one two')
  })

  it('has no text when interrupted during a tool, and stores a notice as the reply', async () => {
    const { open, payloads } = start({ script: using('clarify', { question: 'Which?' }) })
    const session = await open()
    await session.say('ask')
    await session.on('session.interrupt')
    await pass()
    expect(payloads('message.complete')).toMatchObject([{ status: 'interrupted', text: null }])
    expect((await session.resume()).messages.at(-1)).toMatchObject({
      role: 'assistant',
      text: 'Operation interrupted.',
    })
  })

  it.each([
    [401, 1],
    [429, 3],
  ])('keeps a turn that failed with %i in inflight, and joins it to the next prompt', async (status, tries) => {
    const { hermes, open } = start({ script: () => ({ error: { status, message: 'No' } }) })
    const session = await open()
    await session.say('first')
    await pass(8000)
    expect(hermes.calls).toHaveLength(tries)
    expect(await session.resume()).toMatchObject({ running: false, inflight: { user: 'first', status: 'error' } })
    await session.say('second')
    expect(hermes.calls.at(-1)!.prompt).toBe('first\n\nsecond')
  })

  it('reports empty replies as a complete turn', async () => {
    const { open, payloads } = start({ script: () => '' })
    await (await open()).say('hi')
    await pass(49_000)
    expect(payloads('message.complete')).toMatchObject([
      { status: 'complete', text: expect.stringMatching(/No reply/) },
    ])
  })

  it('sends attached images with the next prompt only', async () => {
    const { hermes, open } = start()
    const session = await open()
    await session.on('image.attach_bytes', { content_base64: 'AAAA', filename: 'a.png' })
    await session.say('look')
    await session.say('again')
    expect(hermes.calls.map((call) => call.images)).toEqual([1, 0])
  })
})

describe('requests to the user', () => {
  it('runs a dangerous command only once approved, and spreads always to other bots', async () => {
    const { hermes, open, payloads } = start({ script: using('terminal', { command: 'rm -rf scratch' }) })
    const session = await open()
    await session.say('clean')
    const { status, pending_approval } = await session.resume()
    expect([status, hermes.commands]).toEqual(['working', []])
    const answer = { request_id: pending_approval.request_id, choice: 'always' }
    expect(await session.on('approval.respond', answer)).toEqual({ resolved: 1 })
    expect(await session.on('approval.respond', answer)).toEqual({ resolved: 0 })
    await (await open({ profile: 'default' })).say('clean')
    expect([payloads('approval.request').length, hermes.commands.length]).toEqual([1, 2])
  })

  it('waits for every answer of a batch', async () => {
    const questions = [{ question: 'A?', choices: ['1', '2'] }, { question: 'B?' }]
    const { open, call, payloads } = start({ script: using('clarify', { questions }) })
    await (await open()).say('ask')
    const { request_id } = payloads('clarify.request')[0]
    const answer = (question_id) => call('clarify.respond', { request_id, question_id, answer: question_id })
    expect((await answer('q0')).remaining).toEqual(['q1'])
    await answer('q1')
    await pass()
    expect(payloads('tool.complete')[0].result.responses.map((it) => it.user_response)).toEqual(['q0', 'q1'])
  })

  it('lets a sudo prompt expire', async () => {
    const { hermes, open, payloads } = start({ script: using('terminal', { command: 'sudo ls' }) })
    await (await open()).say('go')
    await pass(121_000)
    expect(payloads('sudo.expire')).toEqual(payloads('sudo.request'))
    expect([payloads('message.complete').length, hermes.commands]).toEqual([1, []])
  })

  it('stores a secret that a skill asks for', async () => {
    const profiles = { ada: { skills: [{ name: 'demo', secret: 'DEMO_KEY' }] } }
    const { hermes, open, call, payloads } = start({ profiles, script: using('skill_view', { name: 'demo' }) })
    await (await open()).say('go')
    await call('secret.respond', { request_id: payloads('secret.request')[0].request_id, value: 's3' })
    expect(hermes.profile('ada').env.DEMO_KEY).toBe('s3')
  })
})

describe('bots on one backend', () => {
  it.each([
    ['default', 'launch', 'local'],
    ['ada', 'own', 'docker'],
  ])("on the backend of %s, a bot gets that one's key and sandbox", async (backend, key, sandbox) => {
    const config = { terminal: { backend: 'docker' }, model: { api_key: `\${KEY}` } }
    const profiles = { default: { env: { KEY: 'launch' } }, ada: { env: { KEY: 'own' }, config } }
    const { hermes } = start({ profiles, script: using('terminal', { command: 'echo $KEY' }) })
    await (await client(hermes, backend).open()).say('go')
    expect(hermes.calls[1]).toMatchObject({ backend, apiKey: key, toolResults: [expect.stringContaining(key)] })
    expect(hermes.commands).toMatchObject([{ profile: 'ada', sandbox }])
  })
})
