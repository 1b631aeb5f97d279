import { resolve } from 'node:path'
import { pathToFileURL } from 'node:url'
import type { Page } from 'playwright-core'
import { isGateway } from './traffic'

const CONNECTING_SCREEN = '[class*="--z-connecting"]'

export type DesktopWindow = Awaited<ReturnType<typeof openWindow>>

/** Loads the renderer from `file://`, as the packaged app does. */
export async function openWindow(page: Page) {
  async function untilConnected(load: () => Promise<unknown>) {
    const timeout = 60_000
    const connected = page
      .waitForEvent('websocket', { predicate: isGateway, timeout })
      .then((socket) => socket.waitForEvent('framereceived', { timeout }))
    await Promise.all([connected, load()])
    await page.locator(CONNECTING_SCREEN).waitFor({ state: 'detached', timeout })
  }
  const index = pathToFileURL(resolve(process.env.HERMES_DESKTOP_DIST as string, 'index.html'))
  await untilConnected(() => page.goto(index.href))

  return {
    page,
    reload: () => untilConnected(() => page.reload()),
    /** Runs the palette command that has this label. */
    async runCommand(label: string) {
      await page.keyboard.press('Control+k')
      const palette = page.getByRole('dialog').filter({ has: page.locator('[cmdk-input]') })
      await palette.getByRole('combobox').fill(label)
      // The list ignores the pointer until the mouse has really moved.
      await palette.getByRole('option').filter({ hasText: label }).first().dispatchEvent('click')
    },
    /** Sets light or dark for every profile, the way a change made in another window arrives. */
    async setTheme(mode: 'light' | 'dark') {
      await page.evaluate((value) => {
        const key = 'hermes-desktop-mode-v1'
        localStorage.setItem(key, value)
        dispatchEvent(new StorageEvent('storage', { key }))
      }, mode)
      await page.locator(`html[data-hermes-mode="${mode}"]`).waitFor()
    },
    screenshot: (path: string) => page.screenshot({ path, animations: 'disabled' }),
  }
}
