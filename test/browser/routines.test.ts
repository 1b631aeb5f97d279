import { expect, it } from 'vitest'
import { useDemo } from './demo'

const openDemo = useDemo()
const HOSTILE = '--help <img src=x onerror="window.ran = 1"> [a](javascript:window.ran=1) $(touch x) `id` "; \''

async function openRoutines(options: Parameters<typeof openDemo>[0]) {
  const demo = await openDemo(options)
  const { page } = demo
  await page.evaluate(() => globalThis.demo.desktop.runCommand('Muster: Show routines'))
  return { ...demo, pane: page.getByRole('region', { name: 'Routines' }), dialog: page.getByRole('dialog') }
}

it.each(['light', 'dark'])('keeps hostile text as text, and satisfies axe on every screen, in %s', async (mode) => {
  const { page, pane, dialog, button, violations, fetched } = await openRoutines({ mode })
  await pane.getByText('No routines yet').waitFor()
  expect(await violations()).toEqual([])

  await button('New routine').click()
  await dialog.getByLabel('What and when').fill(`${HOSTILE} every weekday at 7:45`)
  await dialog.getByLabel('Name').fill(HOSTILE.slice(0, 43))
  await button('Pick a schedule').click()
  expect(await violations()).toEqual([])
  await button('Create').click()
  await pane.getByRole('button', { name: /--help/ }).click()
  expect(await page.evaluate(() => demo.hermes.profile('default').jobs)).toMatchObject([
    { name: `[bot:default] ${HOSTILE.slice(0, 43)}`, prompt: HOSTILE },
  ])

  await page.evaluate((text) => void (demo.hermes.script = () => text), HOSTILE)
  await button('Run now').click()
  await pane.getByText('Done', { exact: true }).waitFor()
  expect(await violations()).toEqual([])
  await page.evaluate((message) => void (demo.hermes.script = () => ({ error: { status: 401, message } })), HOSTILE)
  await button('Run now').click()
  await pane.getByText('Failed', { exact: true }).waitFor()
  expect(await violations()).toEqual([])

  expect(await pane.textContent()).toContain(HOSTILE)
  expect(await pane.locator('li').locator('img, a, script').count()).toBe(0)
  expect(await page.evaluate('window.ran')).toBeUndefined()
  expect(fetched).toEqual([])
})

it('makes and pauses a routine from the keyboard, with a visible focus, at 200% zoom', async () => {
  const { page, pane, dialog, button } = await openRoutines({})
  const { keyboard } = page
  const tabTo = async (name: RegExp) => {
    const focused = page.locator(':focus')
    for (let presses = 0; presses < 12; presses++) {
      await keyboard.press('Tab')
      if (name.test((await focused.textContent()) ?? '')) break
    }
    expect(await focused.textContent()).toMatch(name)
    expect(await focused.evaluate((one) => getComputedStyle(one).outlineStyle)).not.toBe('none')
  }
  await button('New routine').press('Enter')
  await dialog.waitFor()
  await page.setViewportSize({ width: 700, height: 450 })
  await keyboard.insertText('Read the mail every day at 9')
  await tabTo(/^Create$/)
  await keyboard.press('Enter')
  const { y, height } = (await dialog.getByRole('alert').boundingBox())!
  expect(y + height).toBeLessThan(450)
  await dialog.getByLabel('When', { exact: true }).fill('every day at 9am')
  await keyboard.press('Enter')
  await pane.getByText('Read the mail').waitFor()

  await button('Hide routines').focus()
  await tabTo(/Read the mail/)
  await keyboard.press('Enter')
  await tabTo(/^Pause$/)
  await keyboard.press('Enter')
  await pane.getByText('Paused').waitFor()
  expect(await pane.evaluate((one) => one.scrollWidth - one.clientWidth)).toBe(0)
})
