import { afterAll, beforeAll, describe, expect, it, vi } from 'vitest'
import { findOrCreateBotChat } from '../../src/gateway/bot-chat'
import { inert } from '../../src/gateway/turn/turn'
import { answerLikeness } from '../harness/likeness'
import { startHermes } from '../live/hermes'
import { describeLive } from '../live/suite'
import type { Script } from '../script'
import { KIND_NAMES, SimulatedHermes } from '../simulated/gateway'
import { connectTo } from './rig'

const PROFILES = ['ada', 'bob']
const PIXEL = 'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8BQDwAEhQGAhKmMIQAAAABJRU5ErkJggg=='
const never = new Promise(() => {})
const soon = <T>(check: () => T) => vi.waitUntil(check, { timeout: 60_000, interval: 5 })

interface Gateway {
  model: { script: Script; calls: any[] }
  dial(profile: string): any
  crash(): Promise<unknown>
  close(): unknown
}

/** What Muster relies on, asked of the real gateway by `npm run test:live` and of each simulated kind by `npm test`. */
function contract(start: () => Promise<Gateway>) {
  let gateway: Gateway
  beforeAll(async () => {
    gateway = await start()
  })
  afterAll(() => gateway.close())

  function given(script: Script) {
    gateway.model.script = script
    const before = gateway.model.calls.length
    return { ...connectTo(gateway.dial), calls: () => gateway.model.calls.slice(before) }
  }
  const using = (name, args) => (call) => call.toolResults[0] ?? { text: 'Let me see.', tool: { name, args } }

  it('lists the profiles', async () => {
    const profiles = await given(() => '').connection.profiles.list()
    expect(profiles.map((profile) => profile.name)).toEqual(['default', ...PROFILES])
  })

  it('keeps every one of many writes to ui_meta, or says that this Hermes has none', async () => {
    const { connection } = given(() => '')
    const writes = Promise.all(
      ['a', 'b', 'c', 'd'].map((key) =>
        connection.profiles.updateMeta('bob', () => ({ [key]: { text: '小助手 no' } })),
      ),
    )
    if (!(await connection.kind()).can.profiles) return expect(writes).rejects.toThrow('hermes update')
    await writes
    const stored = { text: '小助手 no' }
    expect((await connection.profiles.list())[2]?.meta).toEqual({ a: stored, b: stored, c: stored, d: stored })
    const tooLarge = connection.profiles.updateMeta('bob', () => ({ big: { text: 'x'.repeat(70_000) } }))
    await expect(tooLarge).rejects.toThrow('too large')
  })

  it('makes each Bot Chat once, with no model call, and finds it again', async () => {
    const { connection, calls } = given(() => '')
    const hermes = await findOrCreateBotChat(connection, 'default')
    const ada = await findOrCreateBotChat(connection, 'ada')
    expect(ada.id).not.toBe(hermes.id)
    expect((await findOrCreateBotChat(connection, 'ada')).id).toBe(ada.id)
    expect((await findOrCreateBotChat(connection, 'ada', '20200101_000000_gone00')).id).toBe(ada.id)
    expect(calls()).toEqual([])
  })

  it('streams a reply as its own bot, and counts the tokens of each turn apart', async () => {
    const { say } = given((call) => ({ text: `I am ${call.profile}`, chunkMs: 60, tokens: { input: 70, output: 7 } }))
    const turn = say('ada', 'who?')
    const seen = new Set<string>()
    turn.progress.subscribe(({ text }) => void seen.add(text.trim()))
    const expected = { outcome: 'replied', text: 'I am ada', tokens: { input: 70, output: 7 } }
    expect(await turn.result).toMatchObject(expected)
    expect(seen).toContain('I am')
    expect(await say('ada', 'again').result).toMatchObject(expected)
  })

  it('shows the tool in use, and keeps what was said before it', async () => {
    const { say } = given(using('terminal', { command: 'echo marmalade' }))
    expect(await say('ada', 'run').result).toMatchObject({
      preamble: 'Let me see.',
      text: expect.stringContaining('marmalade'),
      steps: [{ tool: 'terminal', detail: expect.stringContaining('echo marmalade') }],
    })
  })

  it('ends a provider error as failed, with its cause', async () => {
    const { say } = given(() => ({ error: { status: 401, message: 'Invalid API key' } }))
    expect(await say('ada', 'hi').result).toMatchObject({
      outcome: 'failed',
      reason: expect.stringContaining('Invalid API key'),
    })
  })

  it('stops a turn, and takes the next', async () => {
    const { say } = given((call) => (call.prompt.includes('next') ? 'Fine.' : { text: 'So far', hold: never }))
    const turn = say('ada', 'go on for ever')
    await soon(() => turn.progress.value.text.trim() === 'So far')
    turn.stop()
    expect(await turn.result).toMatchObject({ outcome: 'stopped', text: 'So far' })
    expect(await say('ada', 'next').result).toMatchObject({ outcome: 'replied', text: 'Fine.' })
  })

  it('asks for approval, and sends one answer however many are given', async () => {
    const turn = given(using('terminal', { command: 'rm -rf ./nothing-here' })).say('ada', 'clean up')
    const request = await soon(() => turn.progress.value.requests[0])
    expect(request).toMatchObject({ kind: 'approval', command: 'rm -rf ./nothing-here' })
    await Promise.all([turn.answer(request.id, ['deny']), turn.answer(request.id, ['once'])])
    expect(await turn.result).toMatchObject({ text: expect.stringContaining('BLOCKED') })
  })

  it('passes on a question and its answer', async () => {
    const turn = given(using('clarify', { question: 'Which?', choices: ['red', 'blue'] })).say('ada', 'ask me')
    const request = await soon(() => turn.progress.value.requests[0])
    expect(request).toMatchObject({ kind: 'questions', questions: [{ text: 'Which?' }] })
    await turn.answer(request.id, ['teal, really'])
    expect(await turn.result).toMatchObject({ text: expect.stringContaining('teal, really') })
  })

  it('sends an image with its own prompt only, and a file by reference', async () => {
    const { say, calls } = given(() => 'Seen.')
    const files = [
      { name: 'dot.png', mime: 'image/png', base64: PIXEL },
      { name: 'my notes.txt', mime: 'text/plain', base64: btoa('quince') },
    ]
    expect(await say('ada', 'look', { files }).result).toMatchObject({ outcome: 'replied' })
    await say('ada', 'and now?').result
    expect(calls().map((call) => call.images)).toEqual([1, 0])
    expect(calls()[0].prompt).toContain('my notes')
  })

  it('leaves an inert reference as text', async () => {
    const { say, calls } = given(() => 'Fine.')
    const text = inert('see @file:.hermes/config.yaml and @diff')
    await say('ada', text).result
    expect(calls()[0].prompt.replace(/ \[\w+\]$/, '')).toBe(text)
  })

  it('finds a reply that was finished while the socket was down', async () => {
    const { say, calls, reconnect } = given(() => ({ delayMs: 300, text: 'While you were out.' }))
    const turn = say('ada', 'hi')
    await soon(() => calls().length === 1)
    await reconnect()
    expect(await turn.result).toMatchObject({ outcome: 'replied', text: 'While you were out.' })
    expect(calls()).toHaveLength(1)
  })

  it('never gives the previous answer after a crash', async () => {
    let crashed = false
    const { say, calls, reconnect, connection } = given((call) => {
      if (!call.prompt.includes('wipe')) return 'Yes, go ahead.'
      return crashed ? 'No, never.' : { hold: never }
    })
    await say('ada', 'deploy?').result
    const turn = say('ada', 'wipe?')
    await soon(() => calls().length === 2)
    crashed = true
    await gateway.crash()
    await reconnect()
    const runsItAgain = ['classic', 'strict'].includes((await connection.kind()).name)
    expect(await turn.result).toMatchObject(
      runsItAgain ? { outcome: 'replied', text: 'No, never.' } : { outcome: 'uncertain' },
    )
  })
}

if (process.env.MUSTER_RIG === 'live') {
  describeLive('the real gateway', () =>
    contract(async () => {
      const hermes = await startHermes({ profiles: PROFILES })
      const crash = () => Promise.all([...hermes.backends.values()].map((backend) => backend.kill()))
      return { model: hermes.model, dial: hermes.connect, crash, close: hermes.close }
    }),
  )
} else {
  describe.each(KIND_NAMES)('the simulated %s gateway', (kind) =>
    contract(async () => {
      const hermes = new SimulatedHermes({ kind, profiles: PROFILES })
      answerLikeness(hermes)
      const crash = async () => hermes.kill()
      return { model: hermes, dial: (profile) => hermes.connect(profile), crash, close: crash }
    }),
  )
}
