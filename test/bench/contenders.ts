import { fileURLToPath } from 'node:url'
import type { Page } from 'playwright-core'
import { type Desktop, type DesktopOptions, startDesktop } from '../desktop/desktop'

export const ROOM = 'Launch'
const here = (path: string) => fileURLToPath(new URL(path, import.meta.url))

/** What differs between driving Muster and driving the bundled Bot Mode. */
export interface Contender {
  name: 'muster' | 'peer'
  options: DesktopOptions
  openRoom(page: Page): Promise<void>
  roomBox: string
  searchBox: string
  /** How many rows of a long roster it draws. Muster draws those near the view. */
  rowsDrawn(bots: number): number
}

export const muster: Contender = {
  name: 'muster',
  options: { plugin: { file: here('../../plugin.js') } },
  openRoom: (page) => page.getByRole('button', { name: 'Open chat' }).click(),
  roomBox: 'Message the room',
  searchBox: 'Search bots and rooms',
  rowsDrawn: () => 15,
}

export const peer: Contender = {
  name: 'peer',
  options: { botMode: true },
  openRoom: (page) => page.locator('button:visible', { hasText: ROOM }).first().click(),
  roomBox: `Message ${ROOM}`,
  searchBox: 'Search bots',
  rowsDrawn: (bots) => bots,
}

/** A fresh Desktop, Hermes and browser profile for one measurement. */
export async function inDesktop<T>(options: DesktopOptions, measure: (desktop: Desktop) => Promise<T>): Promise<T> {
  const desktop = await startDesktop(options)
  try {
    await desktop.context.addInitScript({ path: here('probe.js') })
    desktop.page.setDefaultTimeout(120_000)
    return await measure(desktop)
  } finally {
    await desktop.close()
  }
}

export const showRoster = (page: Page) => page.getByRole('tab', { name: 'Bots' }).click()

export const watchFor = (page: Page, text: string) => page.evaluate(`probe.watch(${JSON.stringify(text)})`)
export const seenAt = (page: Page, text: string) => page.evaluate<number>(`probe.seen[${JSON.stringify(text)}]`)
export const lastKeyAt = (page: Page) => page.evaluate<number>('probe.keys.at(-1).at')
export const lastClickAt = (page: Page) => page.evaluate<number>('probe.clicks.at(-1)')

/** From each key pressed so far to the frame after it. */
export const keyDelays = (page: Page) =>
  page.evaluate<number[]>('Promise.all(probe.keys.splice(0).map(async (key) => (await key.drawn) - key.at))')
