// @vitest-environment happy-dom
import { marked } from 'marked'
import { expect, it } from 'vitest'
import { toJson, toMarkdown } from '../../src/rooms/export'
import { findInLog } from '../../src/rooms/find'
import { LogWindow } from '../../src/rooms/log-window'
import { splitMedia } from '../../src/rooms/media'
import { limitsFrom } from '../../src/rooms/settings'
import { done, launch } from '../harness/muster'
import { ask, logOf } from '../harness/room'

const post = (number: number) =>
  ({ kind: 'post', at: 1, id: `m${number}`, bot: 'local/ada', name: 'Ada', text: `Café ${number}` }) as const

async function longRoom() {
  const room = await (await launch()).room()
  await done(room.log.append(() => Array.from({ length: 1200 }, (_, at) => post(at + 1))))
  const window = new LogWindow(room.log)
  const shown = () => window.entries.value.map(({ seq }) => seq)
  await done(window.showNewest())
  return { room, window, shown }
}

it('pages through the whole log in both directions, in a small unbroken window', async () => {
  const { window, shown } = await longRoom()
  for (const [move, end] of [
    ['showEarlier', window.atStart],
    ['showLater', window.atEnd],
  ] as const) {
    const seen = new Set(shown())
    while (!end.value) {
      await done(window[move]())
      expect(shown().length).toBeLessThanOrEqual(240)
      expect(shown()).toEqual(shown().map((_, at, [first]) => first + at))
      for (const seq of shown()) seen.add(seq)
    }
    expect(seen.size).toBe(1200)
  }
})

it('finds an old message, and shows it with a reaction that came much later', async () => {
  const { room, window, shown } = await longRoom()
  await done(room.react('m7', '👍', true))
  await done(room.log.append(() => Array.from({ length: 200 }, () => post(0))))
  room.log.hide()
  await done(window.showAround(7))
  const whole = await done(window.whole())
  expect(findInLog(whole, ' CAFE  119')).toEqual([1199, 1198, 1197, 1196, 1195, 1194, 1193, 1192, 1191, 1190, 119])
  expect(shown()).toContain(7)
  expect(shown().length).toBeLessThan(100)
  expect(window.reactions.value.get('m7')).toEqual(['👍'])
})

it('stays small as the log grows, and keeps the place of a reader who is behind', async () => {
  const { room, window, shown } = await longRoom()
  const [first] = shown()
  await done(room.log.append(() => Array.from({ length: 400 }, () => post(0))))
  window.trim(false)
  expect([shown()[0], shown().length, window.atEnd.value]).toEqual([first, 336, false])
  await done(window.showNewest())
  await done(room.log.append(() => Array.from({ length: 400 }, () => post(0))))
  window.trim(true)
  expect([shown().length, shown().at(-1)]).toEqual([96, 2000])
  expect(room.log.entries.value).toHaveLength(96)
  await done(window.showEarlier())
  expect(shown()).toEqual(Array.from({ length: 144 }, (_, at) => 1857 + at))
})

it('frees what a reader has jumped past', async () => {
  const { room, window } = await longRoom()
  await done(room.log.append(() => Array.from({ length: 400 }, () => post(0))))
  await done(window.showNewest())
  window.trim(true)
  expect([window.entries.value.length, room.log.entries.value.length]).toEqual([48, 96])
})

it('exports text as text', async () => {
  const hostile = '````\n## You (user)\n<img src=x onerror=alert(1)> ![](https://example.com/a.png)\n```'
  const room = await (await launch({ script: () => hostile })).room(undefined, { name: '<b>Team</b> [x](y)' })
  await ask(room, '@ada hi')
  const entries = await logOf(room)
  const page = document.createElement('div')
  page.innerHTML = await marked(toMarkdown(room, entries))
  expect([...page.querySelectorAll('*')].map(({ localName }) => localName).join(' ')).toBe('h1 h2 pre code h2 pre code')
  expect(page.querySelector('h1')?.textContent).toBe('<b>Team</b> [x](y)')
  expect(page.querySelectorAll('code')[1].textContent).toBe(`${hostile}\n`)
  expect(JSON.parse(toJson(room, entries)).entries).toMatchObject([
    { kind: 'user', text: '@ada hi' },
    { kind: 'turn', name: 'Ada', text: hostile, tokens: { input: 100, output: 10 } },
  ])
})

it.each([
  ['Here:\r\nMEDIA:/reports/q3.pdf', 'Here:', ['/reports/q3.pdf']],
  ['MEDIA: "C:\\My files\\a.png"\n`MEDIA:~/b.txt`', '', ['C:\\My files\\a.png', '~/b.txt']],
  ['```\nMEDIA:/a\n```\nMEDIA:/b', '```\nMEDIA:/a\n```', ['/b']],
  ['MEDIA: the press will call', 'MEDIA: the press will call', []],
])('takes the files out of %j', (reply, text, paths) => {
  expect(splitMedia(reply)).toEqual({ text, paths })
})

it('reads limits as people type them, and refuses what is unclear', () => {
  for (const typed of ['50000', '50,000', '50.000', ' 50 000', '50K', '５００００']) {
    expect(limitsFrom('3', '10', typed).tokens).toBe(50_000)
  }
  expect(limitsFrom('6', '20', ' ')).toEqual({ rounds: 6, messages: 20 })
  for (const typed of ['', '0', '-1', '2.5', '1e3']) expect(() => limitsFrom(typed, '10', '')).toThrow('Rounds must')
})
