import { describe, expect, it } from 'vitest'
import { SimulatedHermes } from '../gateway'
import { finish, pass, withFakeTimers } from '../gateway/harness'
import { type DesktopOptions, SimulatedDesktop } from '.'

withFakeTimers()

const machine = () => new SimulatedHermes({ profiles: ['ada', 'bob'], script: () => ({ text: 'a b', chunkMs: 1000 }) })
const route = (profile, connectionId = 'local') => ({ connectionId, mode: 'local', profile, targetProfile: profile })

function start(options: DesktopOptions = {}) {
  const hermes = machine()
  const desktop = new SimulatedDesktop({ hermes, ...options })
  const { host } = desktop.sdk
  const heard: string[] = []
  for (const type of ['message.delta', 'message.complete'])
    host.onEvent(type, ({ payload }) => heard.push(payload.text))
  async function beginTurn(request) {
    const { session_id } = await finish<any>(request('session.create', { profile: 'ada', hidden: true }))
    await finish(request('prompt.submit', { session_id, text: 'go' }))
    await pass()
    return session_id
  }
  const via = (target) => (method, params) => host.requestProfile(target, method, params)
  return { hermes, desktop, host, heard, beginTurn, via }
}

describe('Desktop 0.20.4', () => {
  it("keeps the launch socket's events after a switch, but sends host.request to the new front", async () => {
    const { desktop, host, heard, beginTurn } = start()
    const session_id = await beginTurn(host.request)
    await finish(desktop.switchTo('bob'))
    await pass(2000)
    expect(heard).toEqual(['a', ' b', 'a b'])
    await expect(finish(host.request('session.history', { session_id }))).rejects.toMatchObject({ code: 4001 })
  })

  it("loses a hidden turn's events when the user leaves the bot that it started under", async () => {
    const { desktop, host, heard, beginTurn } = start()
    await finish(desktop.switchTo('bob'))
    await beginTurn(host.request)
    await finish(desktop.switchTo('default'))
    await pass(2000)
    expect(heard).toEqual(['a'])
  })

  it.each([
    ["the launch profile's name", 'default', true, ['default']],
    ["the bot's name", 'ada', false, ['default', 'ada']],
    ["the launch profile's route", route('default'), false, ['default']],
  ])('runs a turn by %s', async (_, target, hears, started) => {
    const { hermes, host, heard, beginTurn, via } = start()
    if (target === 'ada') host.warmProfile('ada')
    await beginTurn(via(target))
    await pass(2000)
    expect(heard).toEqual(hears ? ['a', ' b', 'a b'] : [])
    expect(hermes.profile('ada').sessions[0]!.rows.at(-1)!.text).toBe('a b')
    expect(hermes.started).toEqual(started)
  })

  it('refuses bare names with two connections, and reaches a remote one on its only backend', async () => {
    const far = machine()
    const { host, via } = start({ connections: [{ id: 'far', label: 'Home Lab', hermes: far }] })
    await expect(finish(via('default')('profiles.list', {}))).rejects.toThrow(/route descriptor/)
    expect((await finish(host.agents())).agents.at(-1)!.handle).toBe('bob-home-lab')
    expect((await finish(via(route('bob', 'far'))('session.create', {}))).info.profile_name).toBe('default')
    far.goOffline()
    expect((await finish(host.agents())).sources[1]).toMatchObject({ reachable: false })
  })

  it('times a lost answer out after 30 s, and redials a dropped socket', async () => {
    const { hermes, host } = start()
    hermes.faults.dropAnswer('profiles.list')
    await expect(finish(host.request('profiles.list'))).rejects.toThrow('timed out after 30s')
    hermes.dropSockets()
    expect(host.state.gateway.get()).toBe('closed')
    await pass(1000)
    expect(host.state.gateway.get()).toBe('open')
  })

  it('opens a stored session on its own backend, and an unstored one as a blank draft', async () => {
    const { hermes, host } = start()
    const { id } = hermes.addSession('ada', { messages: ['hi'] })
    await finish(host.openSession(id, { profile: 'ada', awaitHydration: true }))
    expect([host.state.profile.get(), host.state.focusedStoredSessionId.get()]).toEqual(['ada', id])
    const { stored_session_id } = await finish(host.request('session.create'))
    await finish(host.openSession(stored_session_id))
    await pass()
    expect(host.state.focusedStoredSessionId.get()).toBeNull()
  })
})

describe('other generations', () => {
  it('an older one has no routing', () => {
    const { host } = start({ generation: 'older' })
    expect([host.requestProfile, host.getGateway, host.openWorkspace, host.agents].filter(Boolean)).toEqual([])
  })

  it('a newer one gives events on a retained route', async () => {
    const { desktop, host, heard, beginTurn, via } = start({ generation: 'newer' })
    const release = await finish(host.retainProfile(route('ada') as any))
    await beginTurn(via(route('ada')))
    await pass(2000)
    release()
    expect(heard).toEqual(['a', ' b', 'a b'])
    expect(desktop.sockets.lines).toHaveLength(1)
  })

  it("a newer one opens a remote bot's chat without switching gateway", async () => {
    const far = machine()
    const { host } = start({ generation: 'newer', connections: [{ id: 'far', hermes: far }] })
    await finish(
      host.openSession(far.addSession('bob').id, { route: route('bob', 'far') as any, awaitHydration: true }),
    )
    expect(host.state.focusedSessionOwner.get()).toEqual({ connectionId: 'far', profile: 'bob' })
    expect(host.state.connectionId.get()).toBe('local')
  })
})
