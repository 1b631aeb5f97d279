// @vitest-environment happy-dom
import { describe, expect, it, vi } from 'vitest'
import { standingOf } from '../../src/teams/workflows/standing'
import { deleteWorkflow, saveWorkflow, soundWorkflows, storedIn, workflowsOf } from '../../src/teams/workflows/workflow'
import { done, KIND_NAMES, launch, type Muster, until, wait } from '../harness/muster'
import { ask, gate, logOf, messagesIn } from '../harness/room'

const POST = {
  id: 'w1',
  name: 'Post',
  stages: [
    { name: 'Research', bots: ['ada', 'bob'], instruction: 'Find out.' },
    { name: 'Draft', bots: ['cy'], instruction: 'Write it.', signOff: true },
    { name: 'Check', bots: ['ada'], instruction: 'Check it.' },
  ],
}

const roomOf = (muster: Muster) => muster.app.rooms.all.value[0]!
const standing = (muster: Muster) => standingOf(muster.app.teams.runs, roomOf(muster))
const says = (muster: Muster, text: string) => until(() => standing(muster)?.text.includes(text))
const press = (muster: Muster, label: string) =>
  done(
    standing(muster)!
      .actions.find((it) => it.label === label)!
      .run(),
  )
const start = (muster: Muster) => done(muster.app.teams.runs.start(roomOf(muster), POST, 'Bees'))
const sent = async (muster: Muster) =>
  (await logOf(roomOf(muster))).flatMap((entry) => (entry.kind === 'user' && entry.stage) || [])
const heardBy = (muster: Muster, bot: string) =>
  muster.hermes.calls
    .filter((call) => call.profile === bot)
    .map((call) =>
      messagesIn(call)
        .map(({ text }) => text)
        .join('|'),
    )

describe.each(KIND_NAMES)('a workflow on %s', (kind) => {
  /** Each bot says `ada 1`, `ada 2`, unless `instead` has something else for that. */
  async function team(instead: Record<string, any> = {}, settings = {}) {
    const counts: Record<string, number> = {}
    const script = ({ profile }: any) => {
      const said = `${profile} ${(counts[profile] = (counts[profile] ?? 0) + 1)}`
      return instead[said] ?? said
    }
    const muster = await launch({ kind, script })
    await done(saveWorkflow(await muster.room(undefined, settings), POST))
    return muster
  }

  it('runs through a parallel stage, a reload, a send-back and a sign-off', async () => {
    const held = gate()
    const muster = await team({ 'bob 1': { text: 'bob 1, over to @cy', hold: held.opened } })
    await start(muster)
    await says(muster, 'Waiting for Bob.')
    await muster.reload()
    held.open()
    await says(muster, 'Draft waits for your sign-off')
    const [item] = muster.app.inbox.items.value
    expect(item).toMatchObject({ kind: 'sign-off', bot: 'local/cy', text: expect.stringContaining('cy 1') })
    await done(item!.reply!.send('Shorter.'))
    await until(() => muster.app.inbox.items.value[0]?.text.includes('cy 2'))
    // The first draft's item must not approve the second.
    await done(item!.actions![0]!.run())
    await muster.reload()
    await says(muster, 'sign-off')
    await press(muster, 'Approve')
    await says(muster, 'Finished')

    expect(await sent(muster)).toEqual(['Research', 'Draft', 'Draft', 'Check'])
    expect(heardBy(muster, 'cy')).toEqual([
      expect.stringMatching(/Task: Bees\|ada 1\|bob 1.*Write it/s),
      expect.stringContaining('Shorter.'),
    ])
    expect(heardBy(muster, 'ada')[1]).toMatch(/bob 1.*cy 1.*Shorter.*cy 2.*Check it/s)
    expect(muster.hermes.calls).toHaveLength(5)
    expect(muster.app.inbox.items.value).toEqual([])
  })

  it('stops at a failure, and Retry asks only who failed', async () => {
    const muster = await team({ 'bob 1': { error: { status: 401, message: 'Bad key' } } })
    await start(muster)
    await says(muster, 'Research has no result from Bob (')
    await wait(5000)
    expect(await sent(muster)).toEqual(['Research'])
    expect(muster.app.inbox.items.value).toHaveLength(1)
    await press(muster, 'Retry')
    await says(muster, 'sign-off')
    expect(heardBy(muster, 'ada')).toHaveLength(1)
    expect(heardBy(muster, 'bob')[1]).toContain('Task: Bees')
    expect(heardBy(muster, 'cy')[0]).toMatch(/ada 1.*bob 2/s)
  })

  it('takes neither a pass nor an answer to something else for a result', async () => {
    const muster = await team({ 'bob 1': '(pass)' })
    await start(muster)
    await says(muster, 'Bob (passed)')
    expect(muster.app.inbox.items.value).toMatchObject([{ kind: 'failed-turn' }])
    await ask(roomOf(muster), '@bob why not?')
    await says(muster, 'Bob (passed)')
    await press(muster, 'Skip')
    await says(muster, 'sign-off')
  })

  it('goes on after the room’s own Retry', async () => {
    const muster = await team({ 'cy 1': { error: { status: 401, message: 'Bad key' } } })
    await start(muster)
    await says(muster, 'no result')
    await done(roomOf(muster).retry('local/cy'))
    await says(muster, 'sign-off')
    expect(await sent(muster)).toEqual(['Research', 'Draft'])
  })

  it.each(['room', 'run'])('obeys the Stop of the %s, also after a reload, until it is resumed', async (whose) => {
    const muster = await team({ 'bob 1': { text: 'half', hold: gate().opened } })
    await start(muster)
    await says(muster, 'Waiting for Bob.')
    await (whose === 'room' ? done(roomOf(muster).stop()) : press(muster, 'Stop run'))
    await until(() => !roomOf(muster).running.value)
    await muster.reload()
    await wait(3000)
    expect(standing(muster)?.text).toBe('Stopped at Research.')
    expect(await sent(muster)).toEqual(['Research'])
    await press(muster, 'Resume')
    await says(muster, 'sign-off')
    expect(heardBy(muster, 'ada')).toHaveLength(1)
  })

  it('holds the whole run to the token budget', async () => {
    const muster = await team({}, { limits: { rounds: 3, messages: 10, tokens: 300 } })
    await start(muster)
    await says(muster, 'sign-off')
    await press(muster, 'Approve')
    await says(muster, 'Paused before Check: this run has used 330 tokens')
    expect(muster.hermes.calls).toHaveLength(3)
    await press(muster, 'Continue')
    await says(muster, 'Finished')
  })

  it('waits while the room is paused at its limit of messages', async () => {
    const muster = await team({}, { limits: { rounds: 3, messages: 1 } })
    await start(muster)
    await until(() => roomOf(muster).log.state.value.paused)
    await says(muster, 'Waiting for Bob.')
    await done(roomOf(muster).continue())
    await says(muster, 'sign-off')
  })

  it('sends no stage twice from two windows', async () => {
    const one = await team()
    const two = await launch({ kind, hermes: one.hermes, computer: one.computer })
    const starts = await done(
      Promise.allSettled([one, two].map((it) => it.app.teams.runs.start(roomOf(it), POST, 'Bees'))),
    )
    expect(starts.map(({ status }) => status)).toEqual(['fulfilled', 'rejected'])
    for (const muster of [one, two]) await says(muster, 'sign-off')
    await done(Promise.all([one, two].map((muster) => standing(muster)!.actions[0]!.run())))
    for (const muster of [one, two]) await says(muster, 'Finished')
    expect(await sent(two)).toEqual(['Research', 'Draft', 'Check'])
  })

  it('ends at a new topic, which hides the earlier results', async () => {
    const muster = await team()
    await start(muster)
    await says(muster, 'sign-off')
    await done(roomOf(muster).newTopic())
    await says(muster, 'A new topic ended this run')
    expect(muster.app.inbox.items.value).toEqual([])
  })

  it('says so when a stage’s bot has left the room', async () => {
    const muster = await team()
    await start(muster)
    await says(muster, 'sign-off')
    await done(roomOf(muster).configure({ members: ['local/bob', 'local/cy'] }))
    await press(muster, 'Approve')
    await says(muster, 'needs Ada back in the room')
    await press(muster, 'End run')
    await expect(start(muster)).rejects.toThrow('Research needs ada')
  })

  it('refuses a note for a result that has been approved meanwhile, so that it is not lost', async () => {
    const muster = await team()
    await start(muster)
    await says(muster, 'sign-off')
    const { reply } = standing(muster)!
    await press(muster, 'Approve')
    await expect(done(reply!.send('Shorter.'))).rejects.toThrow('this note was not sent')
  })

  it('reads each entry once while it waits in a busy room', async () => {
    const muster = await team()
    await start(muster)
    await says(muster, 'sign-off')
    const read = vi.spyOn(roomOf(muster).log.journal, 'read')
    for (let n = 0; n < 20; n++)
      await done(
        roomOf(muster)
          .post('local/bob', 'Report')
          .then(() => muster.app.teams.runs.check(roomOf(muster))),
      )
    expect(read.mock.calls.reduce((sum, [after, upTo]) => sum + upTo - after, 0)).toBe(20)
  })

  it('says that storage is full, and goes on once it is not', async () => {
    const muster = await team()
    await start(muster)
    await says(muster, 'sign-off')
    muster.computer.storageFault = new DOMException('', 'QuotaExceededError')
    await expect(press(muster, 'Approve')).rejects.toThrow('full')
    muster.computer.storageFault = undefined
    await press(muster, 'Approve')
    await says(muster, 'Finished')
    expect(await sent(muster)).toEqual(['Research', 'Draft', 'Check'])
  })

  it('names a damaged run, which can be ended', async () => {
    const muster = await team()
    await done(muster.app.teams.runs.shelf.set(roomOf(muster).id, { name: 7 } as any))
    await says(muster, 'A saved workflow run is damaged')
    await press(muster, 'End run')
    await start(muster)
    await says(muster, 'sign-off')
  })

  it('deletes the workflow that was chosen, though the list has changed since', async () => {
    const room = roomOf(await team())
    await done(saveWorkflow(room, { ...POST, id: 'w2' }))
    const [first] = storedIn(room)
    await done(deleteWorkflow(room, first))
    await done(deleteWorkflow(room, first))
    expect(soundWorkflows(room)).toMatchObject([{ id: 'w2' }])
  })

  it('keeps a damaged or newer workflow as it is, and lets it harm no other', async () => {
    const room = roomOf(await team())
    const others = [
      { id: 'a', name: 'Odd', stages: 3 },
      { format: 2, id: 'b' },
    ]
    await done(room.configure({ workflows: others }))
    await done(saveWorkflow(room, POST))
    expect(room.definition.value.workflows!.slice(0, 2)).toEqual(others)
    expect(workflowsOf(room).slice(0, 2).join()).toMatch(/stages must be a list.*newer Muster/)
    expect(soundWorkflows(room)).toEqual([POST])
  })

  describe('a schedule', () => {
    const QUICK = { ...POST, stages: [POST.stages[2]!] }
    const book = async (muster: Muster, when: string, workflow = QUICK) => {
      await done(saveWorkflow(roomOf(muster), workflow))
      await done(muster.app.teams.schedules.book(roomOf(muster), workflow, 'Bees', when))
    }

    it('fires once each time, and only on the computer that confirmed it', async () => {
      const one = await team()
      await book(one, 'every 2 minutes')
      await launch({ kind, hermes: one.hermes, computer: one.computer })
      const elsewhere = await launch({ kind, hermes: one.hermes })
      // An older gateway keeps no rooms for other computers.
      if (kind !== 'older') expect(soundWorkflows(await until(() => roomOf(elsewhere)))).toHaveLength(1)
      await wait(110_000)
      expect(one.hermes.calls).toHaveLength(0)
      await wait(150_000)
      expect(await sent(one)).toEqual(['Check', 'Check'])
      expect(one.hermes.calls).toHaveLength(2)
    })

    it.each([
      ['every 2 minutes', 1],
      ['in 2 minutes', 0],
    ])('“%s” makes up for missed times with one run', async (when, left) => {
      const muster = await team()
      await book(muster, when)
      muster.close()
      vi.setSystemTime(Date.now() + 3_600_000)
      await muster.reload()
      await says(muster, 'Finished')
      await muster.reload()
      await wait(5000)
      expect(await sent(muster)).toEqual(['Check'])
      expect(muster.app.teams.schedules.shelf.list()).toHaveLength(left)
    })

    it('skips a time at which the last run is unfinished, and says so', async () => {
      const muster = await team()
      await book(muster, 'every minute', POST)
      await wait(130_000)
      expect(await sent(muster)).toEqual(['Research', 'Draft'])
      expect(muster.app.inbox.recent.value.value[0]?.text).toContain(
        'A scheduled run was skipped. Post has not finished',
      )
    })

    it('goes with its room', async () => {
      const muster = await team()
      await book(muster, 'every hour')
      await start(muster)
      await done(muster.app.rooms.delete(roomOf(muster)))
      const { schedules, runs } = muster.app.teams
      await until(() => schedules.shelf.all.value.size + runs.shelf.all.value.size === 0)
      expect(await done(schedules.shelf.records.all())).toEqual(new Map())
    })
  })
})
