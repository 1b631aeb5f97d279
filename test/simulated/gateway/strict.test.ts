import { expect, it } from 'vitest'
import { client, never, pass, start, using, withFakeTimers } from './harness'

withFakeTimers()

const strict = (options = {}) => start({ kind: 'strict', ...options })

it.each([
  ['profiles.list', { preferred_session_ids: {} }],
  ['prompt.submit', { submission_id: 'a' }],
  ['image.generate', { profile: 'ada' }],
])('refuses an unknown key of %s', async (method, params) => {
  await expect(strict().call(method, params)).rejects.toMatchObject({ code: 4000 })
})

it('finds the Bot Chat by its title', async () => {
  const { hermes, call } = strict()
  const { id } = hermes.addSession('ada', { title: 'Bot Chat', hidden: true })
  hermes.addSession('ada', { title: 'Other' })
  expect((await call('session.list', { profile: 'ada', title: 'Bot Chat' })).sessions).toMatchObject([{ id }])
  const { profiles } = await call('profiles.list')
  expect(profiles).toMatchObject([{ canonical_session: null }, { canonical_session: { resolved_id: id } }])
})

it('refuses a ui_meta write from a stale revision', async () => {
  const { hermes, call } = strict()
  const write = (a) => call('profiles.configure', { name: 'ada', ui_meta: { a }, ui_meta_expected_revisions: { a: 0 } })
  expect((await write('first')).applied).toEqual({ ui_meta: true, ui_meta_revisions: { a: 1 } })
  expect((await write('second')).applied.ui_meta_conflicts).toEqual({ a: { expected: 0, actual: 1 } })
  expect(hermes.profile('ada').ui_meta).toEqual({ a: 'first' })
})

it('shows a question only to those who resume, and takes the answer by its own id', async () => {
  const { open, call, events, payloads } = strict({ script: using('clarify', { question: 'Which?' }) })
  const session = await open()
  await session.say('ask')
  expect(events.filter(({ type }) => type.endsWith('.request'))).toEqual([])
  const [{ id }] = (await session.resume()).open_requests
  expect(await call('clarify.lock', { request_id: id, question_id: 'q0', answer: 'x' })).toEqual({ status: 'expired' })
  await call('request.answer', { id, result: { answer: 'Red' } })
  await pass()
  expect(payloads('tool.complete')[0].result.user_response).toBe('Red')
})

it('interrupts a turn 20 s after its socket went', async () => {
  const { hermes, open, socket } = strict({ script: () => ({ hold: never }) })
  const { say, stored_session_id } = await open()
  await say('go')
  socket.close()
  await pass(21_000)
  const resumed = await client(hermes).call('session.resume', { session_id: stored_session_id, profile: 'ada' })
  expect([resumed.running, resumed.auto_continue]).toEqual([false, undefined])
})

it("keeps a bot's sandbox on the launch backend, and runs its jobs there", async () => {
  const profiles = { ada: { config: { terminal: { backend: 'docker' } } } }
  const { hermes, open, call } = strict({ profiles, script: using('terminal', { command: 'ls' }) })
  await (await open()).say('go')
  await call('cron.manage', { action: 'add', profile: 'ada', schedule: '30m', prompt: 'p' })
  await pass(65 * 60_000)
  expect(hermes.commands.map(({ sandbox }) => sandbox)).toEqual(['docker', 'docker', 'docker'])
})
