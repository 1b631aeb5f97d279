import { expect, it } from 'vitest'
import { client, never, pass, start, using, withFakeTimers } from './harness'

withFakeTimers()

async function shared(options = {}) {
  const rig = start({ kind: 'shared', ...options })
  const { session_id, stored_session_id } = await rig.open({ title: 'Room', hidden: true })
  const own = { session_id, profile: 'ada' }
  return { ...rig, own, stored_session_id, on: (method, more = {}) => rig.call(method, { ...own, ...more }) }
}

it('has one id for a session, and gives the same session for the same title', async () => {
  const { own, stored_session_id, open } = await shared()
  expect([stored_session_id, (await open({ title: 'Room' })).session_id]).toEqual([own.session_id, own.session_id])
})

it.each([
  ['session.resume', { session_id: 'Room' }, 'not_found'],
  ['session.resume', { profile: undefined }, 'not_found'],
  ['session.resume', { profile: 'ghost' }, 'profile_mismatch'],
  ['prompt.submit', { text: 'hi', attachments: [] }, 'invalid_params'],
  ['session.interrupt', {}, 'stale_generation'],
  ['session.close', {}, 'unknown_method'],
  ['runtime.describe', {}, 'invalid_params'],
])('refuses %s with %j as %s', async (method, params, reason) => {
  await expect((await shared()).on(method, params)).rejects.toMatchObject({ data: { reason } })
})

it("gives a plain Error for what Desktop's translation refuses", async () => {
  const error = await (await shared()).open({ messages: [] }).catch((it) => it)
  expect([error.message, error.code]).toEqual([expect.stringMatching(/explicit session options/), undefined])
})

it('runs each admission once and in order, and stamps its events for every viewer', async () => {
  const { hermes, on, own, events } = await shared({ script: ({ prompt }) => ({ text: prompt, delayMs: 500 }) })
  const viewer = client(hermes)
  await viewer.call('session.resume', own)
  const ids: string[] = []
  for (const text of ['a', 'b', 'a']) ids.push((await on('prompt.submit', { text, submission_id: text })).admission_id)
  await pass(2000)
  const endings = [0, 1].map((index) => ({ admission_id: ids[index], payload: { text: 'ab'[index] } }))
  for (const heard of [events, viewer.events]) {
    expect(heard.filter(({ type }) => type === 'message.complete')).toMatchObject(endings)
  }
  const receipt = await on('prompt.receipt', { admission_id: ids[2], include_result: true })
  expect(receipt).toMatchObject({ status: 'terminal', outcome: 'completed', result: { final_response: 'a' } })
  expect((await on('session.resume')).messages.map(({ content }) => content)).toEqual(['a', 'a', 'b', 'b'])
})

it('pauses the queue after a crash until the unknown prompt is resolved', async () => {
  const { hermes, on, own } = await shared({ script: ({ prompt }) => (prompt === 'a' ? { hold: never } : 'done') })
  for (const text of ['a', 'b']) await on('prompt.submit', { text })
  hermes.kill()
  const { call, payloads } = client(hermes)
  await pass(1000)
  const { pending } = await call('session.resume', own)
  expect(pending.map(({ status }) => status)).toEqual(['unknown', 'queued'])
  await call('prompt.resolve_unknown', { ...own, admission_id: pending[0].admission_id })
  await pass()
  expect(payloads('message.complete')).toMatchObject([{ admission_id: pending[1].admission_id, text: 'done' }])
})

it('announces an approval, and takes its answer only from a socket that saw it', async () => {
  const { hermes, on, own, payloads } = await shared({ script: using('terminal', { command: 'rm -rf x' }) })
  await on('prompt.submit', { text: 'clean' })
  await pass()
  const answer = { ...own, request_id: payloads('approval.request')[0].prompt_id, choice: 'once' }
  await expect(client(hermes).call('approval.respond', answer)).rejects.toThrow(/stale or unavailable/)
  expect(await on('approval.respond', answer)).toMatchObject({ status: 'resolved' })
  await pass()
  expect([payloads('approval.settled').length, hermes.commands.length]).toEqual([1, 1])
})

it("freezes a session's settings unless it follows its profile", async () => {
  const { hermes, on, open, call } = await shared()
  const { session_id } = await open({ follow_profile_config: true })
  await call('profiles.configure', { name: 'ada', enabled_toolsets: ['file'] })
  await on('prompt.submit', { text: 'frozen' })
  await on('prompt.submit', { text: 'following', session_id })
  await pass()
  expect(hermes.calls.map(({ tools }) => tools.includes('terminal'))).toEqual([true, false])
})
