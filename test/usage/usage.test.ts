// @vitest-environment happy-dom
import { fireEvent, screen } from '@testing-library/preact'
import { describe, expect, it, vi } from 'vitest'
import { Records } from '../../src/storage/records'
import { shortNumber } from '../../src/ui/number'
import { READING_FORMAT } from '../../src/usage/chat-meter'
import { type Split, tally } from '../../src/usage/tally'
import { done, KIND_NAMES, launch, type Muster, until, wait } from '../harness/muster'
import { ask } from '../harness/room'
import { chatToEnd, openBotChat } from '../inbox/chats'

const script = () => ({ text: 'Fine.', tokens: { input: 1000, output: 500 } })

async function totals({ app }: Muster, split: Split) {
  await wait(100)
  const { spends } = await done(app.usage.count())
  return Object.fromEntries(tally(spends, split, 7, new Date()).series.map(({ key, total }) => [key, total]))
}

it('writes numbers short', () => {
  expect([0, 950, 1500, 999_999, 2_340_000].map(shortNumber)).toEqual(['0', '950', '1.5k', '1M', '2.3M'])
})

it('tallies by local day and hour, over a new year, and leaves out other years', () => {
  const spend = (at: string, tokens?: number, bot = 'a') => ({ at: new Date(at).getTime(), bot, tokens })
  const spends = [
    spend('2026-12-30T23:59', 1),
    spend('2026-12-31T00:00', 10),
    spend('2027-01-02T09:30', 5),
    spend('2027-01-02T09:31', 100, 'b'),
    spend('2027-01-01T23:00'),
    spend('2026-01-02T09:00', 1000),
  ]
  const { series, hours, uncounted } = tally(spends, 'bot', 3, new Date('2027-01-02T12:00'))
  expect(series).toEqual([
    { key: 'b', total: 100, byDay: [0, 0, 100] },
    { key: 'a', total: 15, byDay: [10, 0, 5] },
  ])
  expect(hours.flatMap((turns, hour) => (turns ? [[hour, turns]] : []))).toEqual([
    [0, 1],
    [9, 2],
    [23, 1],
  ])
  expect(uncounted).toBe(1)
})

describe.each(KIND_NAMES)('usage on %s', (kind) => {
  it('counts each turn of rooms and chats once, over reloads and windows', async () => {
    const muster = await launch({ kind, script })
    const room = await muster.room(['ada', 'bob'], { style: 'round' })
    await ask(room, 'hello')
    const second = await launch({ kind, hermes: muster.hermes, computer: muster.computer })
    await openBotChat(second, 'ada')
    await openBotChat(muster, 'ada')
    await chatToEnd(muster, 'one')
    await muster.reloadPlugin()
    await chatToEnd(muster, 'two')
    expect(await totals(muster, 'bot')).toEqual({ 'local/ada': 4500, 'local/bob': 1500 })
    expect(await totals(second, 'room')).toEqual({ '': 3000, [room.id]: 3000 })
  })
})

it('takes a reading that is heard again for nothing, and a lower one for a restarted counter', async () => {
  const muster = await launch({ script })
  await chatToEnd(muster, 'one')
  const session_id = muster.desktop.chat.view.get().liveId!
  for (const input of [3000, 1000, 3000, 200]) {
    const usage = { model: 'other', input, output: 500 }
    muster.desktop.events.emit({ type: 'message.complete', session_id, payload: { text: 'x', usage } } as any)
    await wait(100)
  }
  expect(Object.values(await totals(muster, 'model'))).toEqual([2000 + 700, 1500])
})

it('counts a long room from its stored index, and names what it cannot read', async () => {
  const muster = await launch({ script })
  const turn = { kind: 'turn', id: 't', bot: 'local/bob', name: 'Bob', outcome: 'replied', text: 'Hi' } as const
  const tokens = { input: 2, output: 1 }
  await done((await muster.room()).log.append((_, at) => Array(450).fill({ ...turn, at, tokens })))
  await done(new Records(muster.app.services.database, READING_FORMAT).put('odd', {} as any))
  await wait(100)
  await muster.reload()
  const read = vi.spyOn(muster.app.rooms.all.value[0]!.log.journal, 'read')
  expect(await totals(muster, 'bot')).toEqual({ 'local/bob': 1350 })
  expect(read.mock.calls).toEqual([[400, 450]])
  expect((await done(muster.app.usage.count())).gaps).toEqual(['1 chat turn whose record cannot be read.'])
  muster.computer.storageFault = new DOMException('Gone', 'UnknownError')
  expect((await done(muster.app.usage.count())).gaps.join()).toMatch(/Team: Storage.*own chats: Storage/)
})

it('shows totals, routines on request, and what it could not count', async () => {
  const muster = await launch({ script, shell: true })
  const room = await muster.room(['ada', 'bob'], { style: 'round' })
  await ask(room, '@ada hello')
  const turn = { kind: 'turn', id: 't', bot: 'local/bob', name: 'Bob', outcome: 'replied', text: 'Hi' } as const
  await done(room.log.append((_, at) => [{ ...turn, at }]))
  const reports = {
    ada: '  Total tokens:      1,234,567\n',
    bob: '  No sessions found in the last 30 days.',
    cy: '?',
    default: 'Total tokens: 0',
  }
  muster.hermes.cli.insights = (_, { profile }) => reports[profile.name as 'ada']
  muster.desktop.runCommand('Muster: Usage')
  await until(() => screen.queryByText('1.5k tokens'))
  expect(screen.getByLabelText('Totals').textContent).toBe('Ada1.5k')
  expect(screen.getByLabelText('Not counted').textContent).toContain('1 room turn ')
  fireEvent.change(screen.getByLabelText('Split'), { target: { value: 'room' } })
  expect(screen.getByLabelText('Totals').textContent).toBe('Team1.5k')
  fireEvent.click(screen.getByText('Count routines'))
  const total = await until(() => screen.queryByText('In all: 1.2M'))
  const lines = [...total.parentElement!.children].map((line) => line.textContent)
  expect(lines).toEqual(['Ada: 1.2M tokens', expect.stringMatching(/^Cy: not counted/), 'In all: 1.2M'])
})
