import type { Locator, Page } from 'playwright-core'
import { expect, it } from 'vitest'
import { useDemo } from './demo'

const openDemo = useDemo()
const patiently = { timeout: 20_000 }
const below = (log: Locator) => log.evaluate((one) => Math.round(one.scrollHeight - one.clientHeight - one.scrollTop))
const topOf = async (row: Locator) => Math.round((await row.boundingBox())!.y)

/** Fills the open room's empty log with finished turns. */
async function seed(page: Page, messages: number) {
  await page.evaluate(async (count) => {
    const room = document.querySelector<HTMLElement>('[data-room]')!.dataset.room!
    const opening = indexedDB.open('muster')
    await new Promise((resolve) => (opening.onsuccess = resolve))
    const transaction = opening.result.transaction('log', 'readwrite')
    for (let number = 1, seq = 0; number <= count; number++) {
      const turn = { at: Date.now(), id: `m${number}`, bot: 'local/atlas' }
      const text = `Message ${number}.\n\n- **bold** and \`code\``
      for (const value of [
        { kind: 'started', ...turn },
        { kind: 'turn', ...turn, name: 'Atlas', outcome: 'replied', text },
      ]) {
        transaction.objectStore('log').add({ format: 1, value }, [room, ++seq])
      }
    }
    await new Promise((resolve) => (transaction.oncomplete = resolve))
  }, messages)
  await page.reload()
}

it('follows a stream at the bottom, and leaves a reader who scrolled up where they are', async () => {
  const { page, log, say, button, settled } = await openDemo()
  await page.evaluate(() => {
    const text = Array.from({ length: 120 }, (_, at) => `Line ${at}.\n\n`)
    demo.hermes.script = () => ({ text, chunkMs: 40 })
  })
  await say('@atlas go')
  await log.getByText('Line 50.').waitFor()
  await expect.poll(() => below(log), patiently).toBeLessThan(2)
  await log.hover()
  await page.mouse.wheel(0, -300)
  await button('Jump to latest').waitFor()
  await log.getByText('Line 80.').waitFor()
  const place = await topOf(log.getByText('Line 30.'))
  await settled()
  expect(await topOf(log.getByText('Line 30.'))).toBe(place)
  await button('New messages').click()
  await expect.poll(() => below(log), patiently).toBeLessThan(2)
})

it('keeps a room of 10,000 messages small, at its end, at an old message and while paging', async () => {
  const { page, log, button } = await openDemo()
  const message = (number: number) => log.getByText(`Message ${number}.`, { exact: true })
  const elements = () => log.locator('*').count()
  await seed(page, 10_000)
  await message(10_000).waitFor()
  expect(await below(log)).toBeLessThan(2)
  expect(await elements()).toBeLessThan(1200)

  await button('Find').click()
  await page.keyboard.insertText('message 5000.')
  await log.locator('[aria-current]').getByText('Message 5000.').waitFor()
  expect(await topOf(message(5000))).toSatisfy((top: number) => top > 100 && top < 600)
  expect(await elements()).toBeLessThan(2400)

  for (let paged = 0; paged < 8; paged++) {
    const before = await log.evaluate((element) => {
      element.scrollTop = 0
      const row = element.querySelector<HTMLElement>('[data-seq]')!
      return { seq: Number(row.dataset.seq), top: Math.round(row.getBoundingClientRect().top) }
    })
    await log.locator(`[data-seq="${before.seq - 2}"]`).waitFor()
    expect(Math.abs((await topOf(log.locator(`[data-seq="${before.seq}"]`))) - before.top)).toBeLessThan(2)
  }
  expect(await log.locator('article').count()).toBeLessThanOrEqual(120)

  await page.getByRole('button', { name: /Jump to latest|New messages/ }).click()
  await message(10_000).waitFor()
  await expect.poll(() => below(log), patiently).toBeLessThan(2)
})
