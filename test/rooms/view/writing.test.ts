// @vitest-environment happy-dom
import { fireEvent, screen } from '@testing-library/preact'
import { expect, it, onTestFinished, vi } from 'vitest'
import { until, wait } from '../../harness/muster'
import { ask, logOf, settled, transcript } from '../../harness/room'
import { box, click, inRoom, outcomes, press, say, show, shows, type } from './screen'

const paste = (...files: File[]) => fireEvent.paste(box(), { clipboardData: { files, types: ['Files'] } })
const picture = () => new File(['\x89PNG'], 'dot.png', { type: 'image/png' })

it('sends on Enter, but not with Shift or from an input method', async () => {
  const { room } = await inRoom()
  await type(box(), '@ada 你好\nsecond line')
  for (const how of [{ shiftKey: true }, { isComposing: true }, { keyCode: 229 }]) await press('Enter', how)
  expect(await transcript(room)).toEqual([])
  await press('Enter')
  await until(() => box().value === '')
  expect((await transcript(room))[0]).toBe('user: @ada 你好\nsecond line')
})

it('completes a mention without sending, and says who would be asked', async () => {
  const { room } = await inRoom()
  await type(box(), 'hi @')
  await press('ArrowDown')
  await press('Enter', { isComposing: true })
  expect(box().value).toBe('hi @')
  await press('Enter')
  expect(box().value).toBe('hi @bob ')
  await shows('To Bob')
  expect(await transcript(room)).toEqual([])
  await type(box(), '@ada مرحبا كيف حالك اليوم')
  expect(box().getAttribute('dir')).toBe('rtl')
})

it('keeps a draft for each room, with its quote and files, through a reload', async () => {
  const { muster, room } = await inRoom()
  await ask(room, '@bob hi')
  await click('Reply')
  paste(picture())
  await shows('dot.png')
  await type(box(), 'half a thought')
  await wait(50)
  muster.desktop.panes.close(muster.desktop.panes.workspaces[0].id)
  await show(muster, await muster.room(['ada', 'bob'], { name: 'Other' }))
  expect(box().value).toBe('')
  muster.desktop.panes.close(muster.desktop.panes.workspaces[0].id)

  await muster.reload()
  const again = muster.app.rooms.byId.value.get(room.id)!
  await show(muster, again)
  await until(() => box().value === 'half a thought')
  await press('Enter')
  await until(() => outcomes().length === 4)
  expect((await logOf(again)).findLast(({ kind }) => kind === 'user')).toMatchObject({
    to: ['local/bob'],
    quote: { name: 'Bob', text: 're bob hi' },
    files: [{ name: 'dot.png' }],
  })
})

it('keeps the draft when it can be neither saved nor sent, even through a reload', async () => {
  const { muster } = await inRoom()
  muster.computer.storageFault = new DOMException('', 'QuotaExceededError')
  await type(box(), '@ada precious')
  await press('Enter')
  await shows(/Not sent. Storage on this computer is full/)
  await shows(/Your draft could not be saved/)
  muster.computer.storageFault = undefined
  await muster.reload()
  await until(() => box().value === '@ada precious')
})

it('refuses files past the limit, and says what it is', async () => {
  await inRoom()
  paste(Object.defineProperty(picture(), 'size', { value: 10_000_001 }))
  await shows('dot.png is too large. A message takes up to 10 files of 10 MB each.')
  paste(...Array.from({ length: 11 }, picture))
  await shows(/That is too many files/)
  expect(screen.queryByLabelText('Remove dot.png')).toBeNull()
})

it('uses a chosen style for one message only', async () => {
  const { room } = await inRoom()
  await click(/^Style of this message/)
  await click('Lead')
  await say('first')
  await settled(room)
  await say('second')
  const sent = (await logOf(room)).filter((entry) => entry.kind === 'user')
  expect(sent.map(({ style, to }) => [style, to.length])).toEqual([
    ['lead', 1],
    ['discuss', 3],
  ])
})

it('copies the body alone, and adds and removes a reaction', async () => {
  const { room } = await inRoom()
  const copy = vi.spyOn(navigator.clipboard, 'writeText').mockResolvedValue()
  await ask(room, '@ada hi')
  await click('Copy message')
  expect(copy).toHaveBeenCalledWith('re ada hi')
  await click('React')
  await click('👍 Agree')
  await click('Remove the reaction 👍')
  await until(() => !screen.queryByLabelText('Remove the reaction 👍'))
})

it('hides Escape and Ctrl+Enter from Desktop, and still acts on them', async () => {
  const { room } = await inRoom()
  const heard: string[] = []
  const hear = ({ key }: KeyboardEvent) => heard.push(key)
  for (const capture of [true, false]) {
    addEventListener('keydown', hear, capture)
    onTestFinished(() => removeEventListener('keydown', hear, capture))
  }
  await type(box(), '@a')
  await press('Escape')
  await press('Enter', { ctrlKey: true })
  await until(() => box().value === '')
  expect(await transcript(room)).toEqual(['user: @a'])
  expect(heard).toEqual(['Unidentified', 'Unidentified'])
  await press('Escape', {}, document.body)
  expect(heard).toContain('Escape')
})
