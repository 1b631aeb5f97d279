// @vitest-environment happy-dom
import { screen, within } from '@testing-library/preact'
import { describe, expect, it } from 'vitest'
import { done, KIND_NAMES, until, wait } from '../../harness/muster'
import { answersOnce, ask, gate, questionsIn, settled, transcript } from '../../harness/room'
import { click, inRoom, log, messages, outcomes, say, shows, stateOf } from './screen'

const mentions = () => messages().map((one) => [...one.querySelectorAll('.mu-mention')].map((mark) => mark.textContent))
const DANGEROUS = { name: 'terminal', args: { command: 'rm -rf build' } }

describe.each(KIND_NAMES)('a running room on %s', (kind) => {
  it('streams, stops everyone, and shows Stop only while something runs', async () => {
    const { muster, room } = await inRoom({ kind, script: () => ({ text: 'So far ', hold: gate().opened }) })
    expect(screen.queryByText('Stop')).toBeNull()
    await say('go')
    await until(() => stateOf('ada') === 'writing' && log().textContent.includes('So far'))
    expect(stateOf('bob')).toBe('waiting')
    await click('Stop')
    await settled(room)
    await shows('Stopped before Bob and Cy could speak.')
    expect(outcomes()).toEqual(['user sent', 'ada stopped'])
    expect(muster.hermes.calls).toHaveLength(1)
    expect(screen.queryByText('Stop')).toBeNull()
  })

  it('tells a failure from a pass, and retries it', async () => {
    let broken = true
    const refused = { error: { status: 401, message: 'No credit' } }
    const { muster, room } = await inRoom(
      { kind, script: ({ profile }) => (profile !== 'bob' ? '(pass)' : broken ? refused : 'Back') },
      { style: 'round' },
    )
    await say('hi')
    await settled(room)
    await until(() => outcomes().length === 4)
    expect(outcomes()).toEqual(['user sent', 'ada passed', 'bob failed', 'cy passed'])
    expect(['ada', 'bob'].map(stateOf)).toEqual(['passed', 'failed'])
    expect(messages()[2].textContent).toContain('No credit')
    expect(messages()[2].textContent).not.toContain('tokens')
    expect(muster.app.inbox.items.value).toMatchObject([{ kind: 'failed-turn', bot: 'local/bob', place: 'Team' }])
    broken = false
    await click('Retry')
    await until(() => outcomes().at(-1) === 'bob replied')
    expect(muster.app.inbox.items.value).toEqual([])
    expect(within(log()).queryByText('Retry')).toBeNull()
  })

  it('answers an approval from its card, folds the steps and records both', async () => {
    const { muster, room } = await inRoom({
      kind,
      script: (call) => (call.toolResults[0] ? 'Gone' : { tool: DANGEROUS }),
    })
    await say('@ada clean')
    await until(() => stateOf('ada') === 'needs you')
    expect(muster.app.inbox.items.value).toMatchObject([{ request: { request: { command: 'rm -rf build' } } }])
    await click('Allow once')
    await settled(room)
    await shows('1 step · terminal')
    expect(muster.hermes.commands).toHaveLength(1)
    await until(() => muster.app.inbox.recent.value.value.length === 2)
    expect(muster.app.inbox.recent.value.value.map(({ kind }) => kind)).toEqual(['room', 'approval'])
  })
})

it('never shows a pass as text, and announces a streamed reply once', async () => {
  const { room } = await inRoom({
    script: ({ profile }) => ({ text: profile === 'ada' ? [...'(pass)'] : 'word '.repeat(40), chunkMs: 20 }),
  })
  const seen = new Set<string>()
  const announced = new Set<string>()
  await done(room.send({ text: '@ada @bob hi', style: 'round' }))
  await until(() => {
    for (const text of log().querySelectorAll('[data-author=ada] .mu-md')) seen.add(text.textContent)
    for (const said of document.querySelectorAll('.mu-room [aria-live=polite] > *')) announced.add(said.textContent)
    return announced.size > 1 && !room.running.value
  })
  expect([...seen]).toEqual([])
  expect([...announced].map((text) => text.trim())).toEqual([
    'Ada passed.',
    `Bob replied. ${'word '.repeat(40).trim()}`,
  ])
  expect(log().getAttribute('aria-live')).toBe('off')
})

it('names the limit and who waits, and continues without a message', async () => {
  const { room } = await inRoom({}, { style: 'round', limits: { rounds: 3, messages: 2 } })
  await say('hi')
  await shows('Paused at the limit of 2 bot messages, with Cy waiting.')
  await click('Continue')
  await until(() => outcomes().at(-1) === 'cy replied')
  expect(await transcript(room)).toEqual(['user: hi', 'ada: re hi', 'bob: re hi', 'paused: messages', 'cy: re hi'])
  await shows('330 tokens')
  expect(screen.queryByText('Continue')).toBeNull()
})

it('steers one member and stops another', async () => {
  const { room } = await inRoom(
    { script: (call) => (questionsIn(call).includes('left') ? 'Turned' : { text: 'On it ', hold: gate().opened }) },
    { style: 'parallel' },
  )
  await say('@ada @bob go')
  await until(() => stateOf('ada') === 'writing' && stateOf('bob') === 'writing')
  await click('Steer Ada')
  await say('left')
  await until(() => outcomes().includes('ada replied'))
  expect(stateOf('bob')).toBe('writing')
  await click('Stop Bob')
  await settled(room)
  expect(await transcript(room)).toEqual([
    'user: @ada @bob go',
    'user: left',
    'ada stopped',
    'ada: Turned',
    'bob stopped',
  ])
})

it('highlights a mention exactly when it routed', async () => {
  const { room } = await inRoom(
    { script: ({ profile }) => (profile === 'ada' ? 'I, @ada, ask @bob, @cy and @user' : '(pass)') },
    { muted: ['local/cy'] },
  )
  await ask(room, '@ada @nobody x@bob.com `@cy`')
  await done(room.post('local/bob', 'Report for @ada'))
  await ask(room, 'Draft it', { stage: { name: 'Draft', bots: ['local/ada'], id: 'stage1' } })
  await shows('Stage: Draft')
  await shows('Nobody in this room is called @nobody.')
  expect(mentions()).toEqual([['@ada'], ['@bob', '@user'], [], [], [], ['@user']])
})

it('lists a call for the user in the inbox, and a reply from there reaches the bot that asked', async () => {
  const { muster, room } = await inRoom({
    script: (call) => (questionsIn(call).includes('@bob hi') ? 'Which one, @user?' : answersOnce(call)),
  })
  await ask(room, '@bob hi')
  const [item] = muster.app.inbox.items.value
  expect(item).toMatchObject({ kind: 'mention', text: 'Which one, @user?' })
  item.open()
  await until(() => log().querySelector('[aria-current]')?.textContent.includes('Which one'))
  await done(item.reply!.send('The red one'))
  await settled(room)
  expect((await transcript(room)).slice(2)).toEqual(['user: The red one', 'bob: re The red one'])
  expect(muster.app.inbox.items.value).toEqual([])
})

it('offers Retry and Discard for a turn whose outcome is unknown, and says that its use is too', async () => {
  const { muster, room } = await inRoom()
  await ask(room, '@ada hi')
  const turn = { at: Date.now(), id: 'lost', bot: 'local/bob' }
  const ticket = { backend: 'default', session: 'gone' }
  await done(
    room.log.append(() => [
      { kind: 'started', ...turn },
      { kind: 'sent', ...turn, ticket },
      { kind: 'turn', ...turn, name: 'Bob', outcome: 'uncertain', text: '', reason: 'The gateway restarted.' },
    ]),
  )
  await shows('110+ tokens')
  expect(stateOf('bob')).toBe('outcome unknown')
  await click('Discard')
  expect(muster.app.inbox.items.value).toEqual([])
})

it('disables what the room lacks, with the reason', async () => {
  const { room } = await inRoom({ script: () => ({ text: 'On it ', hold: gate().opened }) })
  room.lacks = (feature) => `No ${feature} here.`
  await say('@ada go')
  await until(() => stateOf('ada') === 'writing')
  await wait(10)
  for (const [label, title] of [
    ['Steer Ada', 'No steer here.'],
    ['Stop Ada', 'No stop-one here.'],
    ['Attach files', 'No files here.'],
  ]) {
    expect(screen.getByLabelText(label)).toMatchObject({ disabled: true, title })
  }
})
