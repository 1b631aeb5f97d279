import { describe, expect, it } from 'vitest'
import { finish, pass, start, withFakeTimers } from './harness'

withFakeTimers()

describe('profiles', () => {
  it.each([
    ['x', 65_525],
    ['字', 10_920],
    ['😀', 5460],
  ])('caps a ui_meta patch of %s at %i', async (char, most) => {
    const { call } = start()
    const write = (count) => call('profiles.configure', { name: 'ada', ui_meta: { big: char.repeat(count) } })
    expect(await write(most)).toEqual({ ok: true, applied: { ui_meta: true } })
    expect(await write(most + 1)).toEqual({ ok: false, applied: { ui_meta: false } })
  })

  it('replaces a ui_meta key whole, and loses one of two overlapping writes', async () => {
    const { hermes, socket } = start({ profiles: { ada: { ui_meta: { a: { x: 1 }, gone: 1 } } } })
    const write = (ui_meta) => socket.request('profiles.configure', { name: 'ada', ui_meta })
    await finish(write({ a: { y: 2 }, gone: null }))
    await finish(Promise.all([write({ b: 1 }), write({ c: 1 })]))
    expect(hermes.profile('ada').ui_meta).toEqual({ a: { y: 2 }, c: 1 })
  })

  it('clones memory always, and looks and jobs only with clone_all', async () => {
    const { hermes, call } = start({ profiles: { ada: { memory: 'likes tea', ui_meta: { a: 1 } } } })
    await call('cron.manage', { action: 'add', profile: 'ada', schedule: 'every 1d', prompt: 'p' })
    await call('profiles.create', { name: 'Some', clone_from: 'ada' })
    await call('profiles.create', { name: 'all', clone_from: 'ada', clone_all: true })
    const taken = (name) => [
      hermes.profile(name).memory,
      hermes.profile(name).ui_meta,
      hermes.profile(name).jobs.length,
    ]
    expect(taken('some')).toEqual(['likes tea', {}, 0])
    expect(taken('all')).toEqual(['likes tea', { a: 1 }, 1])
  })

  it('shows a hidden chat only as the preferred session', async () => {
    const { hermes, call } = start()
    const { id } = hermes.addSession('ada', { hidden: true, messages: ['hi', 'hello'] })
    const { profiles } = await call('profiles.list', { preferred_session_ids: { ada: id } })
    expect(profiles[1]).toMatchObject({ last_session: null, preferred_session: { resolved_id: id, preview: 'hello' } })
  })

  it('takes only real pictures as avatars', async () => {
    const { call } = start()
    await expect(call('profiles.set_asset', { name: 'ada', data: btoa('GIF89a') })).rejects.toMatchObject({
      code: 4070,
    })
    await call('profiles.set_asset', { name: 'ada', data: btoa('\x89PNG....') })
    expect(await call('profiles.get_asset', { name: 'ada' })).toMatchObject({ mime: 'image/png', size: 8 })
  })

  it('ignores enabled_toolsets, and applies tools disable to new sessions only', async () => {
    const { hermes, call, open } = start()
    await call('profiles.configure', { name: 'ada', enabled_toolsets: ['file'] })
    const early = await open()
    await call('cli.exec', { argv: ['-p', 'ada', 'tools', 'disable', 'terminal'] })
    await early.say('hi')
    await (await open()).say('hi')
    expect(hermes.calls.map(({ tools }) => tools.includes('terminal'))).toEqual([true, false])
  })

  it('brings a deleted profile back when its live session is closed', async () => {
    const { hermes, call, open } = start()
    const session = await open()
    await call('cli.exec', { argv: ['profile', 'delete', 'ada', '--yes'] })
    expect(hermes.profiles.has('ada')).toBe(false)
    await session.on('session.close')
    expect(hermes.profiles.has('ada')).toBe(true)
  })
})

describe('cron', () => {
  const add = (call, schedule) => call('cron.manage', { action: 'add', profile: 'ada', schedule, prompt: 'p' })

  it.each([
    ['0 9 * * 1-5', '0 9 * * 1-5', '2027-01-04T09:00'],
    ['every 1d', 'every 1440m', '2027-01-03T09:00'],
    ['30m', 'once in 30m', '2027-01-02T09:30'],
    ['2030-01-01T09:00+02:00', 'once at 2030-01-01 09:00', '2030-01-01T07:00'],
  ])('lists %s as %s', async (sent, schedule, next) => {
    expect(await add(start().call, sent)).toMatchObject({ schedule, next_run_at: expect.stringContaining(next) })
  })

  it.each(['in 30m', 'every 30s', '0 9 * * MON', '61 9 * * *', '2020-01-01'])(
    'refuses %s in a result',
    async (sent) => {
      expect(await add(start().call, sent)).toEqual({ success: false, error: expect.any(String) })
    },
  )

  it("runs a job only once its profile's backend is up, and an overdue one once", async () => {
    const { hermes, call } = start()
    await add(call, 'every 10m')
    await pass(3_600_000)
    expect(hermes.calls).toEqual([])
    hermes.backend('ada')
    await pass(90_000)
    expect(hermes.profile('ada').sessions).toMatchObject([{ source: 'cron' }])
    expect((await call('cron.manage', { profile: 'ada' })).jobs).toMatchObject([{ last_status: 'ok' }])
  })
})
