import { expect, it } from 'vitest'
import { pass, start, withFakeTimers } from './harness'

withFakeTimers()

it('has no profiles methods, but lists profiles through the CLI', async () => {
  const { call } = start({ kind: 'older' })
  await expect(call('profiles.list')).rejects.toMatchObject({ code: -32601 })
  expect((await call('cli.exec', { argv: ['profile', 'list'] })).output).toMatch(/◆default .*\n {2}ada /)
})

it("looks in the launch profile's store for lists, history and taken titles", async () => {
  const { hermes, call, open } = start({ kind: 'older' })
  hermes.addSession('default', { title: 'Bot Chat' })
  const session = await open()
  await session.say('hi')
  expect((await call('session.list', { profile: 'ada' })).sessions).toMatchObject([{ title: 'Bot Chat' }])
  expect((await session.on('session.history')).messages).toEqual([])
  await expect(session.on('session.title', { title: 'Bot Chat' })).rejects.toMatchObject({ code: 4022 })
  expect((await session.resume({ omit_messages: true })).messages[0]).toEqual({ role: 'user', text: 'hi' })
})

it('interrupts the running turn even for a queued prompt', async () => {
  const { open, payloads } = start({ kind: 'older', script: () => ({ text: 'done', delayMs: 1000 }) })
  const session = await open()
  await session.say('first')
  await session.say('second', { queued: true })
  await pass(2000)
  expect(payloads('message.complete').map(({ status }) => status)).toEqual(['interrupted', 'complete'])
})

it('leaves the running turn out of a resume, and joins a failed prompt to the next', async () => {
  const steps = [{ error: { status: 401, message: 'No' } }, 'ok', { text: 'late', delayMs: 1000 }]
  const session = await start({ kind: 'older', script: () => steps.shift()! }).open()
  for (const text of ['first', 'second', 'third']) await session.say(text)
  const { messages, inflight } = await session.resume()
  expect([messages.map(({ text }) => text), inflight.user]).toEqual([['first\n\nsecond', 'ok'], 'third'])
})
