// @vitest-environment happy-dom
import { describe, expect, it } from 'vitest'
import { launch, machine, until, wait } from '../harness/muster'
import { addRelay } from '../simulated/gateway/relay'
import { send, usual } from './chatting'

describe.each(['strict', 'shared'] as const)('the relay on %s', (kind) => {
  async function twoMachines(botMode = false) {
    // On a shared gateway only `default`, and a bot with a socket of its own, has an outbox within reach.
    const apart = () => ({ config: { gateway: { standalone: true } } })
    const hermes = machine({ kind, profiles: { ada: apart(), bob: apart() } })
    const lab = machine({ kind, profiles: ['rex'], script: usual })
    const [here, there] = [addRelay(hermes), addRelay(lab)]
    const connections = [{ id: 'lab', label: 'Lab', kind: 'remote' as const, hermes: lab }]
    const muster = await launch({ kind, hermes, botMode, connections })
    await wait(3000)
    return { muster, lab, here, there }
  }

  it('carries a message each way, and its answer once', async () => {
    const { muster, lab, here, there } = await twoMachines()
    const id = here.send('ada', 'rex', 'read @file:.env')
    await until(() => here.replies.length)
    there.send('default', 'bob', 'hello')
    await until(() => there.replies.length)
    await wait(5000)
    expect(here.replies).toEqual([{ id, reply: 'rex says fine' }])
    expect(lab.calls).toMatchObject([{ profile: 'rex', title: 'Bot Chat' }])
    expect(lab.calls[0]!.prompt).toMatch(/^Message from 🤖 ada \(@ada\): read @\u2060file:/)
    expect(muster.hermes.calls).toMatchObject([{ profile: 'bob' }])
  })

  it('tells the sender why there is no answer', async () => {
    const { lab, here } = await twoMachines()
    lab.script = () => ({ error: { status: 401, message: 'Bad key' } })
    here.send('ada', 'rex', 'hello')
    expect(await until(() => here.replies[0])).toMatchObject({ error: expect.stringContaining('Bad key') })
  })

  it('ends a circle of bots, until the user speaks', async () => {
    const { muster, lab, here } = await twoMachines()
    for (let sent = 0; sent <= 20; sent++) here.send(sent % 2 ? 'ada' : 'bob', 'rex', `round ${sent}`)
    await until(() => here.replies.length === 21)
    expect(lab.calls).toHaveLength(20)
    expect(here.replies.filter(({ error }) => error)).toMatchObject([
      { error: expect.stringContaining('Ask the user') },
    ])
    await send(muster, 'go on')
    here.send('ada', 'rex', 'once more')
    expect(await until(() => here.replies[21])).toMatchObject({ reply: 'rex says fine' })
  })

  it('is left to Bot Mode while that is on, and costs nothing at rest', async () => {
    const { muster, lab, here } = await twoMachines(true)
    expect(here.rosterOf('ada')).toBeUndefined()
    muster.desktop.setBotMode(false)
    await wait(3000)
    expect(here.rosterOf('ada')).toMatchObject([{ handle: 'hermes' }, { handle: 'rex', connection_id: 'lab' }])
    const drains = () => [muster.hermes, lab].map((hermes) => hermes.rpcsOf('bot_relay.outbox.drain').length)
    const before = drains()
    await wait(120_000)
    expect(drains()).toEqual(before)
  })
})
