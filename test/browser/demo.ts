import { mkdtemp, readFile, rm, writeFile } from 'node:fs/promises'
import { createRequire } from 'node:module'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import type { Browser } from 'playwright-core'
import { afterAll, beforeAll, expect, onTestFinished } from 'vitest'
import { bundle } from '../../build.mjs'
import { launchChromium } from '../chromium'
import { serveDemo } from '../simulated/demo/serve'

const AXE = createRequire(import.meta.url).resolve('axe-core/axe.min.js')

/** Serves the demo on a fresh build for one file's tests. The result opens it, with empty storage. */
export function useDemo() {
  let browser: Browser
  let server: Awaited<ReturnType<typeof serveDemo>>
  let folder: string
  beforeAll(async () => {
    folder = await mkdtemp(join(tmpdir(), 'muster-demo-'))
    const pluginPath = join(folder, 'plugin.js')
    await writeFile(pluginPath, (await bundle()).source)
    server = await serveDemo({ pluginPath })
    browser = await launchChromium()
  })
  afterAll(() => Promise.all([browser?.close(), server?.close(), rm(folder, { recursive: true })]))

  return async ({ mode = 'light', viewport = { width: 1200, height: 800 }, kind = 'classic' } = {}) => {
    const page = await browser.newPage({ viewport, reducedMotion: 'reduce' })
    const errors: string[] = []
    /** What the page asked for beyond the demo's own files. None of it is let through. */
    const fetched: string[] = []
    page.setDefaultTimeout(20_000)
    page.on('pageerror', (error) => errors.push(error.message))
    await page.route('**/*', (route) => {
      const url = route.request().url()
      if (['', 'demo.js', 'icons.css', 'plugin.js'].some((file) => url.split('?')[0] === server.url + file))
        return route.continue()
      fetched.push(url)
      return route.abort()
    })
    onTestFinished(async () => {
      await page.close()
      expect(errors).toEqual([])
    })
    await page.goto(`${server.url}?mode=${mode}&kind=${kind}`)
    const box = page.getByRole('textbox', { name: 'Message the room' })
    const button = (name: string) => page.getByRole('button', { name, exact: true })
    await button('Open chat').click()
    return {
      page,
      box,
      button,
      fetched,
      origin: server.url,
      log: page.getByRole('log', { name: 'Messages' }),
      async say(text: string) {
        await box.fill(text)
        await box.press('Enter')
        await expect.poll(() => box.inputValue(), { timeout: 20_000 }).toBe('')
      },
      settled: () => button('Stop').waitFor({ state: 'detached' }),
      /** What axe finds wrong in Muster's part of the page. */
      async violations() {
        await page.evaluate(await readFile(AXE, 'utf8'))
        const { violations } = await page.evaluate(() => (globalThis as any).axe.run('.mu-root'))
        return violations.flatMap(({ id, nodes }) => nodes.map((node) => `${id}: ${node.html} ${node.failureSummary}`))
      },
    }
  }
}
