// @vitest-environment happy-dom
import { describe, expect, it } from 'vitest'
import { done, KIND_NAMES, launch, until, wait } from '../harness/muster'
import { answersOnce, ask, gate, logOf, questionsIn, settled, transcript } from '../harness/room'
import { compress } from '../simulated/gateway'

const streaming = (room, text) => until(() => Object.values<any>(room.turns.progress.value)[0]?.text.includes(text))

describe.each(KIND_NAMES)('a room on the %s gateway', (kind) => {
  it('discusses in serial rounds and settles on a silent one', async () => {
    const muster = await launch({ kind, script: answersOnce })
    const room = await muster.room()
    await ask(room, 'hi')
    expect(await transcript(room)).toEqual([
      'user: hi',
      'ada: re hi',
      'bob: re hi',
      'cy: re hi',
      'ada passed',
      'bob passed',
    ])
    expect(room.log.state.value).toMatchObject({ tokens: 5 * 110, uncounted: 0 })
  })

  describe('never posts an old answer as the reply to a new question', () => {
    async function askedTwice() {
      const thinking = gate()
      const script = async (call) => {
        if (call.prompt.includes('wipe')) await thinking.opened
        return call.prompt.includes('wipe') ? 'No, never do that.' : 'Yes, go ahead.'
      }
      const muster = await launch({ kind, script })
      const room = await muster.room()
      await ask(room, '@ada deploy?')
      await done(room.send({ text: '@ada wipe the database?' }))
      await until(() => muster.hermes.calls.length === 2)
      return { muster, room, thinking }
    }

    it('when another bot is clicked mid-turn', async () => {
      const { muster, room, thinking } = await askedTwice()
      await done(muster.app.bots.chats.open(muster.bot('bob')))
      expect(muster.app.bots.activity.inFront.value).toBe('local/bob')
      await wait(30_000)
      expect(room.running.value).toBe(true)
      thinking.open()
      await settled(room)
      expect((await transcript(room)).slice(2)).toEqual(['user: @ada wipe the database?', 'ada: No, never do that.'])
    })

    it('when the gateway restarts mid-turn', async () => {
      const { muster, room, thinking } = await askedTwice()
      muster.hermes.kill()
      thinking.open()
      await settled(room)
      // Gateways that run a cut-off turn again give its real reply; the others cannot say what became of it.
      const outcome = ['classic', 'strict'].includes(kind) ? 'ada: No, never do that.' : 'ada uncertain'
      expect((await transcript(room)).slice(3)).toEqual([outcome])
      expect(muster.hermes.rpcsOf('prompt.submit')).toHaveLength(2)
    })
  })

  it('shows a provider error at once, goes on with the others, and retries on request', async () => {
    let broken = true
    const error = { status: 401, message: 'Invalid API key' }
    const muster = await launch({
      kind,
      script: (call) => (broken && call.profile === 'ada' ? { error } : answersOnce(call)),
    })
    const room = await muster.room(['ada', 'bob'])
    await done(room.send({ text: 'hi' }))
    await settled(room, 2000)
    expect(await transcript(room)).toEqual(['user: hi', 'ada failed', 'bob: re hi'])
    expect(room.log.state.value.troubles).toMatchObject([
      { bot: 'local/ada', text: expect.stringContaining('Invalid API key') },
    ])

    broken = false
    await done(room.retry('local/ada'))
    await settled(room)
    expect((await transcript(room))[3]).toMatch(/^ada: re hi/)
    expect(room.log.state.value.troubles).toEqual([])
  })

  it('takes an empty reply for a failure, not a pass', async () => {
    const room = await (await launch({ kind, script: () => '' })).room()
    await done(room.send({ text: '@ada hi' }))
    await settled(room, 120_000)
    expect(await transcript(room)).toEqual(['user: @ada hi', 'ada failed'])
  })

  it('names the member and the reason when its session cannot be made', async () => {
    const muster = await launch({ kind, script: answersOnce })
    const room = await muster.room(['ada', 'bob'])
    muster.hermes.faults.fail(
      'session.create',
      { code: 5000, message: 'disk is full' },
      { times: 99, when: (params) => params.profile === 'ada' },
    )
    await ask(room, 'hi')
    expect(await transcript(room)).toEqual(['user: hi', 'ada failed', 'bob: re hi'])
    expect(room.log.state.value.troubles[0]?.text).toContain('disk is full')
  })

  it.each(['reload', 'reloadPlugin'] as const)(
    'keeps the reply in progress and the remaining speakers over a %s',
    async (reload) => {
      const writing = gate()
      const script = (call) => ({ text: answersOnce(call), hold: writing.opened })
      const muster = await launch({ kind, script })
      const { id } = await muster.room(['ada', 'bob'])
      const room = () => muster.app.rooms.byId.value.get(id)!
      await done(room().send({ text: 'hi' }))
      await until(() => muster.hermes.calls.length === 1)
      await muster[reload]()
      await wait(2000)
      writing.open()
      await settled(room())
      expect(await transcript(room())).toEqual(['user: hi', 'ada: re hi', 'bob: re hi', 'ada passed'])
      expect(muster.hermes.calls).toHaveLength(3)
    },
  )

  it('posts a reply that was finished while the window was closed', async () => {
    const muster = await launch({ kind, script: (call) => ({ delayMs: 5000, text: answersOnce(call) }) })
    const { id } = await muster.room()
    await done(muster.app.rooms.byId.value.get(id)!.send({ text: '@ada hi' }))
    await until(() => muster.hermes.calls.length === 1)
    muster.close()
    await wait(60_000)
    await muster.reload()
    const room = muster.app.rooms.byId.value.get(id)!
    await until(() => room.log.state.value.latest?.bot)
    expect(await transcript(room)).toEqual(['user: @ada hi', 'ada: re ada hi'])
    expect(muster.hermes.calls).toHaveLength(1)
  })

  it('answers a message sent mid-turn, and the one before it', async () => {
    const muster = await launch({ kind, script: (call) => ({ delayMs: 1000, text: answersOnce(call) }) })
    const room = await muster.room(['ada', 'bob'])
    await done(room.send({ text: 'one' }))
    await until(() => muster.hermes.calls.length === 1)
    await ask(room, 'two')
    expect(await transcript(room)).toEqual([
      'user: one',
      'user: two',
      'ada: re one',
      'bob: re one + two',
      'ada: re two',
      'bob passed',
    ])
  })

  it('stops the turn, keeps what was written, and starts no other', async () => {
    const muster = await launch({ kind, script: () => ({ text: 'Half of it', hold: gate().opened }) })
    const room = await muster.room()
    await done(room.send({ text: 'hi' }))
    await streaming(room, 'Half of it')
    await done(room.stop())
    await settled(room, 3000)
    await wait(30_000)
    expect((await logOf(room)).slice(-2)).toMatchObject([
      { kind: 'stop', waiting: ['local/bob', 'local/cy'] },
      { kind: 'turn', outcome: 'stopped', text: 'Half of it' },
    ])
    expect(muster.hermes.calls).toHaveLength(1)
  })

  it('steers the member that is working', async () => {
    const script = (call) =>
      questionsIn(call).includes('in French') ? 'Bonjour' : { text: 'Hello', hold: gate().opened }
    const room = await (await launch({ kind, script })).room()
    await done(room.send({ text: '@ada greet' }))
    await streaming(room, 'Hello')
    await ask(room, 'in French', { steer: 'local/ada' })
    expect((await transcript(room)).slice(2)).toEqual(['ada stopped', 'ada: Bonjour'])
  })

  it('posts a turn that works for twenty minutes', async () => {
    const room = await (await launch({ kind, script: () => ({ delayMs: 21 * 60_000, text: 'Done.' }) })).room()
    await done(room.send({ text: '@ada build it' }))
    await settled(room, 22 * 60_000)
    expect((await transcript(room)).at(-1)).toBe('ada: Done.')
  })

  it('sends a prompt once when the answer to sending it is lost', async () => {
    const muster = await launch({ kind, script: answersOnce })
    const room = await muster.room()
    muster.hermes.faults.dropAnswer('prompt.submit')
    await ask(room, '@ada hi')
    expect((await transcript(room)).at(-1)).toBe('ada: re ada hi')
    expect(muster.hermes.calls).toHaveLength(1)
  })

  it('is uncertain when the gateway stays away, and lets the user discard that', async () => {
    const muster = await launch({ kind, script: () => ({ text: 'So far', hold: gate().opened }) })
    const room = await muster.room()
    await done(room.send({ text: '@ada hi' }))
    await streaming(room, 'So far')
    muster.hermes.goOffline()
    await until(() => Object.values(room.turns.progress.value)[0]?.phase === 'offline')
    await settled(room, 10 * 60_000)
    expect(room.log.state.value.troubles).toMatchObject([{ outcome: 'uncertain' }])
    expect((await logOf(room)).at(-1)).toMatchObject({ outcome: 'uncertain', text: 'So far' })
    await done(room.dismiss('local/ada'))
    expect(room.log.state.value.troubles).toEqual([])
  })

  it('is driven by one of two windows, and by the other once that closes', async () => {
    const writing = gate()
    const first = await launch({ kind, script: (call) => ({ text: answersOnce(call), hold: writing.opened }) })
    const second = await launch({ kind, hermes: first.hermes, computer: first.computer })
    const room = await first.room(['ada', 'bob'])
    const twin = await until(() => second.app.rooms.byId.value.get(room.id))
    await done(room.send({ text: 'hi' }))
    await streaming(twin, 're hi')
    first.close()
    writing.open()
    await settled(twin)
    expect(await transcript(twin)).toEqual(['user: hi', 'ada: re hi', 'bob: re hi', 'ada passed'])
    expect(first.hermes.calls).toHaveLength(3)
  })

  it('keeps a reply that cannot be stored until it can', async () => {
    const writing = gate()
    const muster = await launch({ kind, script: () => ({ text: 'Precious', hold: writing.opened }) })
    const room = await muster.room()
    await done(room.send({ text: '@ada hi' }))
    await streaming(room, 'Precious')
    muster.computer.storageFault = new DOMException('', 'QuotaExceededError')
    writing.open()
    expect(await until(() => room.driver.problem.value)).toContain('full')
    await expect(done(room.send({ text: 'more' }))).rejects.toThrow('full')
    muster.computer.storageFault = undefined
    await settled(room)
    expect(await transcript(room)).toEqual(['user: @ada hi', 'ada: Precious'])
  })
})

it('finds its reply when the session is compacted under a new id mid-turn', async () => {
  const writing = gate()
  const profiles = { ada: { config: { compression: { in_place: false } } }, bob: {} }
  const muster = await launch({
    profiles,
    script: (call) => ({ text: answersOnce(call), hold: call.prompt.includes('last') ? writing.opened : undefined }),
  })
  const room = await muster.room(['ada', 'bob'])
  for (const text of ['one', 'two', 'three']) await ask(room, `@ada ${text}`)
  await done(room.send({ text: '@ada last' }))
  await streaming(room, 'last')
  compress(muster.hermes.backend().liveFor(room.log.state.value.working[0]!.ticket!.session)!)
  muster.hermes.dropSockets()
  writing.open()
  await settled(room)
  expect((await transcript(room)).at(-1)).toBe('ada: re ada last')
})

it.each([
  ['during the turn before its own', 10],
  ['while the room is paused', 1],
])('runs a bot apart from the others when it was given a secret %s', async (_, messages) => {
  const writing = gate()
  const muster = await launch({ script: (call) => ({ text: answersOnce(call), hold: writing.opened }) })
  const room = await muster.room(['ada', 'bob'], { limits: { rounds: 1, messages } })
  const { env } = muster.hermes.profile('bob')
  await done(room.send({ text: 'hi' }))
  await streaming(room, 'hi')
  if (messages > 1) env.PRIVATE = '1'
  writing.open()
  await settled(room)
  if (messages === 1) {
    await wait(500)
    env.PRIVATE = '1'
    await done(room.continue())
    await settled(room)
  }
  const backends = (await logOf(room)).flatMap((entry) => (entry.kind === 'sent' ? entry.ticket.backend : []))
  expect(backends).toEqual(['default', 'bob'])
})
