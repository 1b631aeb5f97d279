import { describe, expect, it } from 'vitest'
import { client, finish, never, pass, start, withFakeTimers } from './harness'

withFakeTimers()

describe('sessions', () => {
  it('tells live ids from stored ones, and stores nothing before a prompt or title', async () => {
    const session = await start().open()
    await expect(session.resume()).rejects.toMatchObject({ code: 4007 })
    await session.on('session.title', { title: 'Notes' })
    expect((await session.resume({ session_id: 'Notes' })).session_id).toBe(session.session_id)
    await expect(session.say('hi', { session_id: session.stored_session_id })).rejects.toMatchObject({ code: 4001 })
  })

  it('takes an unknown profile for the launch profile', async () => {
    expect((await start().open({ profile: 'ghost' })).info.profile_name).toBe('default')
  })

  it('refuses a long or taken title, hidden holders included, and leaves an untitled row', async () => {
    const { hermes, open, call } = start()
    hermes.addSession('ada', { title: 'Bot Chat', hidden: true })
    const session = await open()
    for (const title of ['Bot Chat', 'x'.repeat(101)]) {
      await expect(session.on('session.title', { title })).rejects.toMatchObject({ code: 4022 })
    }
    expect((await call('session.list', { profile: 'ada' })).sessions).toMatchObject([{ title: '' }])
  })

  it('streams to the last socket that resumed', async () => {
    const first = start({ script: () => ({ text: 'a b c', chunkMs: 1000 }) })
    const session = await first.open()
    await session.say('go')
    const second = client(first.hermes)
    const resumed = await second.call('session.resume', { session_id: session.stored_session_id, profile: 'ada' })
    await pass(3000)
    expect(resumed.inflight).toEqual({ user: 'go', assistant: 'a', streaming: true })
    expect(first.payloads('message.complete')).toEqual([])
    expect(second.payloads('message.complete')).toMatchObject([{ text: 'a b c' }])
  })

  it('reaps an idle session 20 s after its socket went', async () => {
    const first = start()
    const { session_id } = await first.open()
    first.socket.close()
    const second = client(first.hermes)
    await pass(19_000)
    expect(second.payloads('session.reclaimed')).toEqual([])
    await pass(1100)
    expect(second.payloads('session.reclaimed')).toMatchObject([{ session_id }])
    await expect(second.call('session.history', { session_id })).rejects.toMatchObject({ code: 4001 })
  })

  it.each([
    [false, 2],
    [true, 1],
  ])('after a crash, a resume with lazy: %s leaves %i model calls', async (lazy, calls) => {
    const { hermes, open } = start({ script: () => ({ hold: never }) })
    const session = await open()
    await session.say('long job')
    hermes.kill()
    await client(hermes).call('session.resume', { session_id: session.stored_session_id, profile: 'ada', lazy })
    await pass()
    expect(hermes.calls).toHaveLength(calls)
  })

  it('gives rows new ids on compression, and the session too when it is not in place', async () => {
    const { hermes, open } = start()
    const session = await open({ title: 'Long' })
    for (const text of ['one', 'two', 'three']) await session.say(text)
    const before = (await session.on('session.history')).messages.at(-1)
    const after = (await session.on('session.compress')).messages.at(-1)
    expect(after).toMatchObject({ text: before.text, row_id: expect.toSatisfy((id) => id > before.row_id) })
    hermes.profile('ada').config.compression = { in_place: false }
    await session.on('session.compress')
    const { resumed, info } = await session.resume()
    expect(resumed).not.toBe(session.stored_session_id)
    expect(info.title).toBe('Long')
  })

  it("announces only the launch profile's changes", async () => {
    const { open, payloads } = start()
    await (await open()).say('hi')
    await pass(5000)
    expect(payloads('sessions.changed')).toHaveLength(0)
    await (await open({ profile: 'default' })).say('hi')
    await pass(5000)
    expect(payloads('sessions.changed')).toHaveLength(1)
  })
})

describe('faults', () => {
  it('fails a call once, without its effect', async () => {
    const { hermes, call } = start()
    hermes.faults.fail('profiles.create', { code: 5000, data: { why: 'disk' } })
    await expect(call('profiles.create', { name: 'bob' })).rejects.toMatchObject({ code: 5000, data: { why: 'disk' } })
    expect(await call('profiles.create', { name: 'bob' })).toMatchObject({ ok: true })
  })

  it('drops an answer but keeps the effect, and rejects the call when the machine goes offline', async () => {
    const { hermes, socket } = start()
    hermes.faults.dropAnswer('profiles.create')
    const lost = socket.request('profiles.create', { name: 'bob' }).catch((error) => error.message)
    await pass()
    hermes.goOffline()
    expect(hermes.profiles.has('bob')).toBe(true)
    expect(await finish(lost)).toMatch(/closed/)
    expect(() => hermes.connect()).toThrow(/connect/)
  })
})
