// @vitest-environment happy-dom
import { describe, expect, it, onTestFinished, vi } from 'vitest'
import { done, launch, until, wait } from '../harness/muster'
import { answersOnce, ask, gate } from '../harness/room'
import { GENERATIONS } from '../simulated/desktop'

const NOTHING = { eventSubscriptions: 0, atomListeners: 0, contributions: 0, heldSockets: 0 }

/** Counts what is listening on the window and the document. */
function countListeners() {
  const active = new Set<string>()
  onTestFinished(() => void vi.restoreAllMocks())
  const ids = new Map<unknown, number>()
  for (const target of [window, document]) {
    const key = (type, listener) => `${type} ${ids.get(listener) ?? ids.set(listener, ids.size).get(listener)}`
    const { addEventListener, removeEventListener } = target
    vi.spyOn(target, 'addEventListener').mockImplementation((type, listener, options) => {
      active.add(key(type, listener))
      addEventListener.call(target, type, listener, options)
    })
    vi.spyOn(target, 'removeEventListener').mockImplementation((type, listener, options) => {
      active.delete(key(type, listener))
      removeEventListener.call(target, type, listener, options)
    })
  }
  return active
}

describe.each(GENERATIONS)('on the %s Desktop', (generation) => {
  const hasRooms = generation !== 'older'

  it('lists the bots and opens a Bot Chat', async () => {
    const muster = await launch({ generation })
    expect(muster.app.bots.roster.bots.value.map((bot) => bot.title)).toEqual(['Hermes', 'Ada', 'Bob', 'Cy'])
    await done(muster.app.bots.chats.open(muster.bot('ada')))
    expect(muster.app.bots.chats.openings.value.size).toBe(0)
    const [chat, ...others] = muster.hermes.profile('ada').sessions
    expect(others).toEqual([])
    expect(muster.desktop.chat.view.get()).toMatchObject({ profile: 'ada', storedId: chat!.id })
    expect(muster.app.services.desktop.lacksRooms).toEqual(
      hasRooms ? undefined : expect.stringContaining('hermes update'),
    )
  })

  it('leaves no timer, listener, style or tab when it is removed in the middle of a turn', async () => {
    const listeners = countListeners()
    const profiles = { ada: { env: { OWN: '1' } }, bob: {} }
    const muster = await launch({
      generation,
      profiles,
      shell: true,
      script: () => ({ text: 'Hm', hold: gate().opened }),
    })
    muster.desktop.unload()
    await wait(60_000)
    const before = {
      listeners: listeners.size,
      styles: document.querySelectorAll('style').length,
      ...muster.desktop.leftovers(),
    }
    expect(before).toMatchObject({ ...NOTHING, atomListeners: expect.any(Number) })

    await muster.reloadPlugin()
    muster.desktop.panes.show('muster:bots')
    if (hasRooms) {
      const room = await muster.room(['ada', 'bob'])
      muster.app.tabs.open(room)
      await done(room.send({ text: 'hi' }))
      await until(() => document.body.textContent.includes('Hm'))
    }
    muster.desktop.runCommand('Muster: New Agent')
    await wait(100)
    muster.desktop.unload()
    await wait(100)
    const calls = muster.hermes.rpcs.length
    await wait(10 * 60_000)

    const styles = document.querySelectorAll('style').length
    expect({ listeners: listeners.size, styles, ...muster.desktop.leftovers() }).toEqual(before)
    expect(document.querySelector('.mu-root')).toBeNull()
    expect(muster.hermes.rpcs.slice(calls)).toEqual([])
    muster.close()
    muster.hermes.kill()
    await wait(100)
    expect(vi.getTimerCount()).toBe(0)
  })
})

it('keeps the gateway’s live sessions flat over many reloads', async () => {
  const muster = await launch({ script: answersOnce })
  const { id } = await muster.room()
  for (let reloads = 0; reloads < 20; reloads++) {
    await ask(muster.app.rooms.byId.value.get(id)!, 'hi')
    await muster.reloadPlugin()
  }
  await wait(10 * 60_000)
  const socket = muster.hermes.connect()
  expect((await done(socket.request('session.active_list', {}))).sessions).toEqual([])
})

it('works when Desktop was launched as a named profile, and keeps that profile’s secrets from the others', async () => {
  const profiles = { work: { env: { WORK: 'quince' } }, ada: {} }
  const script = (call) => call.toolResults[0] ?? { tool: { name: 'terminal', args: { command: 'echo $WORK' } } }
  const muster = await launch({ profiles, launchProfile: 'work', script })
  expect(muster.hermes.started).toEqual(['work'])
  await ask(await muster.room(['default', 'ada'], { style: 'round' }), 'hi')
  expect(muster.hermes.commands.map(({ profile, backend }) => [profile, backend])).toEqual([
    ['default', 'default'],
    ['ada', 'default'],
  ])
})
