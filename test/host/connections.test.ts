// @vitest-environment happy-dom
import { describe, expect, it } from 'vitest'
import { done, KIND_NAMES, launch, machine, until, wait } from '../harness/muster'
import { answersOnce, ask, settled, transcript } from '../harness/room'

const handles = ({ app }) => app.bots.roster.bots.value.map((bot) => [bot.id, bot.handle, bot.machine])
const stateOf = ({ app }, id: string) => app.bots.roster.machine(id)?.state.value.is

describe.each(KIND_NAMES)('with a second machine that runs the %s gateway', (kind) => {
  const generation = kind === 'strict' || kind === 'shared' ? 'newer' : '0.20.4'
  async function twoMachines(connection = {}, options = {}) {
    const lab = machine({ kind, profiles: ['rex'], script: (call) => answersOnce(call).replace('re ', 'lab: ') })
    const connections = [{ id: 'lab', label: 'Lab Box', hermes: lab, ...connection }]
    return {
      lab,
      muster: await launch({ generation, profiles: ['ada'], script: answersOnce, connections, ...options }),
    }
  }

  it('lists each bot once, tells the two defaults apart, and dials no bot', async () => {
    const { lab, muster } = await twoMachines()
    for (let refreshes = 0; refreshes < 20; refreshes++) await done(muster.app.bots.roster.refresh())
    expect(handles(muster)).toEqual([
      ['local/default', undefined, undefined],
      ['local/ada', undefined, undefined],
      ['lab/default', 'hermes-lab-box', 'Lab Box'],
      ['lab/rex', undefined, 'Lab Box'],
    ])
    expect(muster.app.services.connections.all.value.map((it) => it.detected.value?.name)).toEqual(['classic', kind])
    expect([muster.hermes.started, lab.started]).toEqual([['default'], ['default']])
  })

  it('keeps an offline machine’s bots over a reload, and is not held up by it', async () => {
    const { lab, muster } = await twoMachines()
    await until(() => stateOf(muster, 'lab') === 'ready')
    await wait(100)
    lab.goOffline()
    const began = Date.now()
    await muster.reload()
    expect(Date.now() - began).toBeLessThan(1000)
    await until(() => stateOf(muster, 'lab') === 'offline')
    expect(handles(muster)).toHaveLength(4)
    lab.goOnline()
    await until(() => void muster.app.bots.roster.refresh() || stateOf(muster, 'lab') === 'ready')
  })

  it('runs a room across both, each reply from the right machine', async () => {
    const { muster } = await twoMachines({ kind: 'ssh' })
    await until(() => muster.bot('lab/rex'))
    const room = await muster.room(['default', 'lab/default', 'lab/rex'], { style: 'round' })
    await ask(room, 'hi')
    await ask(room, '@hermes-lab-box you')
    expect(await transcript(room)).toEqual([
      'user: hi',
      'default: re hi',
      'lab/default: lab: hi',
      'lab/rex: lab: hi',
      'user: @hermes-lab-box you',
      'lab/default: lab: hermes-lab-box you',
    ])
  })

  it('does not dial an SSH machine to list it', async () => {
    const { lab, muster } = await twoMachines({ kind: 'ssh' })
    muster.desktop.panes.show('muster:bots')
    await wait(5 * 60_000)
    expect(stateOf(muster, 'lab')).toBe('dormant')
    expect(muster.bot('lab/rex').title).toBe('Rex')
    expect(lab.rpcs).toEqual([])
  })

  it('opens a remote bot’s chat, and then the local bot of the same name', async () => {
    const { lab, muster } = await twoMachines({ kind: 'ssh' })
    await done(muster.app.bots.chats.open(await until(() => muster.bot('lab/default'))))
    expect(muster.app.bots.activity.inFront.value).toBe('lab/default')
    expect(muster.desktop.chat.view.get().storedId).toBe(lab.profile().sessions[0]!.id)
    await done(muster.app.bots.chats.open(muster.bot('default')))
    expect(muster.app.bots.activity.inFront.value).toBe('local/default')
    expect(muster.desktop.chat.view.get().storedId).toBe(muster.hermes.profile().sessions[0]!.id)
  })

  it('finishes a turn promptly on a route that brings no events', async () => {
    const { lab, muster } = await twoMachines({ kind: 'ssh' })
    await until(() => muster.bot('lab/rex'))
    const emit = muster.desktop.events.emit.bind(muster.desktop.events)
    muster.desktop.events.emit = (event) => void (event.connectionId === 'lab' || emit(event))
    lab.script = () => ({ delayMs: 3000, text: 'Slowly.' })
    const room = await muster.room(['ada', 'lab/rex'])
    await done(room.send({ text: '@rex hi' }))
    await settled(room, 5000)
    expect(await transcript(room)).toEqual(['user: @rex hi', 'lab/rex: Slowly.'])
  })

  it('keeps a sandboxed bot off the host of a gateway that serves every profile from one process', async () => {
    const { lab, muster } = await twoMachines()
    lab.profile('rex').config.terminal = { backend: 'docker' }
    lab.script = (call) => call.toolResults[0] ?? { tool: { name: 'terminal', args: { command: 'echo hi' } } }
    await until(() => muster.bot('lab/rex'))
    const room = await muster.room(['ada', 'lab/rex'])
    await ask(room, '@rex go')
    const keepsApart = kind === 'strict' || kind === 'shared'
    expect(lab.commands.map((command) => command.sandbox)).toEqual(keepsApart ? ['docker'] : [])
    expect(room.log.state.value.troubles.map((trouble) => trouble.text)).toEqual(
      keepsApart ? [] : [expect.stringContaining('needs a backend of its own')],
    )
  })
})

it('takes a gateway that is newer than Muster for the newest kind, whatever else it sends', async () => {
  const hermes = machine({ kind: 'shared', script: answersOnce })
  for (const [method, handler] of Object.entries(hermes.methods)) {
    hermes.methods[method] = async (...args) => ({ ...(await (handler as any)(...args)), added_later: { deep: [1] } })
  }
  const muster = await launch({ kind: 'shared', hermes })
  const { events } = muster.desktop
  const emit = events.emit.bind(events)
  events.emit = (event) => {
    emit({ ...event, type: 'hologram.request', seq: undefined, payload: 7 } as any)
    emit({ ...event, payload: { ...event.payload, added_later: true } })
  }
  const room = await muster.room()
  await ask(room, '@ada hi')
  expect(await transcript(room)).toEqual(['user: @ada hi', 'ada: re ada hi'])
})

it('says so when an answer is malformed, and keeps the bots it knew', async () => {
  const muster = await launch()
  muster.hermes.methods['profiles.list'] = () => ({ profiles: [{ name: 7 }] })
  await done(muster.app.bots.roster.refresh())
  expect(muster.app.bots.roster.machines.value[0]!.state.value).toEqual({
    is: 'failed',
    reason: 'Hermes gave a malformed answer to profiles.list (at profiles.0.name).',
  })
  expect(handles(muster)).toHaveLength(4)
})

it.each(['classic', 'strict', 'shared'] as const)(
  'loses neither of two Desktops’ writes to one profile on %s',
  async (kind) => {
    const first = await launch({ kind })
    const second = await launch({ kind, hermes: first.hermes })
    const write = ({ app }, key: string) =>
      app.services.connections.get('local').profiles.updateMeta('ada', () => ({ [key]: { by: key } }))
    await done(Promise.all([write(first, 'one'), write(second, 'two')]))
    expect(first.hermes.profile('ada').ui_meta).toEqual({ one: { by: 'one' }, two: { by: 'two' } })
  },
)
