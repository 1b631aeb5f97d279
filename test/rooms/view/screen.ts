import { fireEvent, screen, within } from '@testing-library/preact'
import type { Room } from '../../../src/rooms/room'
import { launch, type Muster, type MusterOptions, until, wait } from '../../harness/muster'
import { answersOnce } from '../../harness/room'

export const box = () => screen.getByLabelText<HTMLTextAreaElement>('Message the room')
export const log = () => screen.getByLabelText('Messages')
export const dialog = () => within(document.querySelector<HTMLElement>('.mu-dialog')!)
export const messages = () => [...log().querySelectorAll<HTMLElement>('article')]
/** `user sent`, `ada replied`. */
export const outcomes = () => messages().map(({ dataset }) => `${dataset.author} ${dataset.outcome}`)
export const stateOf = (name: string) =>
  document.querySelector<HTMLElement>(`[data-member="local/${name}"]`)?.dataset.state
export const shows = (text: string | RegExp) => until(() => screen.queryAllByText(text)[0])

export async function type(field: HTMLElement, value: string) {
  fireEvent.input(field, { target: { value } })
  await wait(5)
}

export async function press(key: string, more = {}, target: HTMLElement = box()) {
  fireEvent.keyDown(target, { key, ...more })
  await wait(20)
}

/** Clicks the last control that has this name or text. */
export async function click(name: string | RegExp) {
  const find = () => screen.queryAllByLabelText(name).at(-1) ?? screen.queryAllByText(name).at(-1)
  fireEvent.click(await until(find))
  await wait(20)
}

export async function say(text: string) {
  await type(box(), text)
  await press('Enter')
  await until(() => box().value === '')
}

export async function show(muster: Muster, room: Room, seq?: number) {
  muster.app.tabs.open(room, seq)
  await until(box)
  await wait(50)
}

/** Desktop's window, with a room of ada, bob and cy open in it. */
export async function inRoom(options: MusterOptions = {}, settings = {}) {
  const muster = await launch({ shell: true, script: answersOnce, ...options })
  const room = await muster.room(undefined, settings)
  await show(muster, room)
  return { muster, room }
}
