import { fileURLToPath } from 'node:url'
import type { Locator, Page } from 'playwright-core'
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
  row(page: Page, title: string): Locator
  /** Does all but the last click that opens the dialog for a new bot, and gives what to click. */
  newBotButton(page: Page): Promise<Locator>
  /** The same for making a copy of the bot whose menu is open. */
  duplicateButton(page: Page, copy: string): Promise<Locator>
  /** Which of Edit Profile's text boxes holds what the roster shows. */
  titleBox(dialog: Locator): Locator
  /** How many rows of a long roster it draws. Muster draws those near the view. */
  rowsDrawn(bots: number): number
}

export const muster: Contender = {
  name: 'muster',
  options: { plugin: { file: here('../../plugin.js') } },
  openRoom: (page) => page.getByRole('button', { name: 'Open chat' }).click(),
  roomBox: 'Message the room',
  searchBox: 'Search bots and rooms',
  row: (page, title) => page.locator('[data-bot]').getByText(title, { exact: true }),
  newBotButton: async (page) => page.getByRole('button', { name: 'New Agent' }),
  async duplicateButton(page, copy) {
    await page.getByRole('menuitem', { name: 'Duplicate' }).click()
    await page.getByLabel('Name of the copy').fill(copy)
    return page.getByRole('button', { name: 'Duplicate' })
  },
  titleBox: (dialog) => dialog.getByLabel('Name', { exact: true }),
  rowsDrawn: () => 15,
}

export const peer: Contender = {
  name: 'peer',
  options: { botMode: true },
  openRoom: (page) => page.locator('button:visible', { hasText: ROOM }).first().click(),
  roomBox: `Message ${ROOM}`,
  searchBox: 'Search bots',
  row: (page, title) =>
    page
      .locator('button[data-slot=context-menu-trigger]')
      .getByText(title, { exact: true })
      .locator('visible=true')
      .first(),
  async newBotButton(page) {
    await page.getByRole('button', { name: 'New agent or group chat' }).click()
    return page.getByRole('menuitem', { name: 'New Agent' })
  },
  duplicateButton: async (page) => page.getByRole('menuitem', { name: 'Duplicate' }),
  titleBox: (dialog) => dialog.getByRole('textbox').first(),
  rowsDrawn: (bots) => bots,
}

/** A fresh Desktop, Hermes and browser profile for one measurement. */
export async function inDesktop<T>(options: DesktopOptions, measure: (desktop: Desktop) => Promise<T>): Promise<T> {
  const desktop = await startDesktop(options)
  try {
    await desktop.context.addInitScript({ path: here('probe.js') })
    desktop.page.setDefaultTimeout(120_000)
    return await measure(desktop)
  } catch (error) {
    await desktop.screenshot('.output/shots/bench-failed.png')
    throw error
  } finally {
    await desktop.close()
  }
}

export const showRoster = (page: Page) => page.getByRole('tab', { name: 'Bots' }).click()

export const watchFor = (page: Page, text: string) => page.evaluate(`probe.watch(${JSON.stringify(text)})`)
export const seenAt = (page: Page, text: string) => page.evaluate<number>(`probe.seen[${JSON.stringify(text)}]`)
export const lastKeyAt = (page: Page) => page.evaluate<number>('probe.keys.at(-1).at')
export const lastClickAt = (page: Page) => page.evaluate<number>('probe.clicks.at(-1)')

export const DIALOG = `document.querySelector('[role=dialog]:not(.mu-menu-layer)')`
export const shown = (text: string) => `probe.shows(${JSON.stringify(text)})`

/** Clicks, and gives the time until `check`, an expression in the page, holds on screen. */
export async function timeClick(target: Locator, check: string) {
  const page = target.page()
  await target.hover()
  await page.evaluate(`void (probe.seen.click = probe.sinceClick(() => ${check}))`)
  await target.click()
  return seenAt(page, 'click')
}

/** From each key pressed so far to the frame after it. */
export const keyDelays = (page: Page) =>
  page.evaluate<number[]>('Promise.all(probe.keys.splice(0).map(async (key) => (await key.drawn) - key.at))')
