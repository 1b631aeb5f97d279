import type { Page } from 'playwright-core'
import { expect, it } from 'vitest'
import { useDemo } from './demo'

const openDemo = useDemo()
const HOSTILE = '-x <img src=x onerror=window.ran=1> [a](javascript:x) $(id)'

const focusShows = (page: Page) =>
  page.evaluate(() => {
    const focused = document.activeElement!
    const { outlineStyle, boxShadow, opacity } = getComputedStyle(focused)
    const seen = focused.checkVisibility({ opacityProperty: true }) && opacity !== '0'
    return seen && (focused.matches('textarea, input') || outlineStyle !== 'none' || boxShadow !== 'none')
  })

it.each(['light', 'dark'])(
  'passes axe and keeps text as text in cards, failures and the inbox, in %s',
  async (mode) => {
    const { page, log, say, button, violations, fetched } = await openDemo({ mode })
    await page.evaluate((text) => {
      const reply = `${text} @user\n\n| a |\n|-|\n| b |\n\n\`\`\`js\nconst a = 'b' // 1\n\`\`\`\n\n> [c](https://example.com)`
      const steps = {
        atlas: { tool: { name: 'terminal', args: { command: `rm -rf ${text}` } } },
        quill: { tool: { name: 'clarify', args: { question: text, choices: [text, 'No'] } } },
        vera: { error: { status: 401, message: text } },
      }
      demo.hermes.script = ({ profile, prompt }) => (prompt.includes('@all') ? steps[profile] : reply)
    }, HOSTILE)
    await button('Room settings').click()
    for (const label of ['Purpose', 'Shared notes', 'Your name']) await page.getByLabel(label).fill(HOSTILE)
    await page.getByLabel('Style', { exact: true }).selectOption({ label: 'All at once' })
    await button('Save').click()
    await page.getByRole('dialog').waitFor({ state: 'detached' })
    await say('@atlas first')
    await log.locator('[data-outcome=replied] table').waitFor()
    await page.getByRole('button', { name: /^Inbox/ }).click()
    await page.getByRole('textbox', { name: 'Reply' }).fill(`@all ${HOSTILE}`)
    expect(await violations()).toEqual([])
    await page.keyboard.press('Enter')
    const inbox = page.getByRole('dialog', { name: 'Inbox' })
    for (const name of ['Allow once', 'Skip', 'Retry']) await inbox.getByRole('button', { name }).waitFor()
    await inbox.getByText('Notifications').click()
    expect(await violations()).toEqual([])
    await page.keyboard.press('Escape')
    expect(await violations()).toEqual([])

    expect(await page.locator('.mu-room-head').textContent()).toContain(HOSTILE)
    for (const part of [
      '.mu-request pre',
      '.mu-request legend',
      '.mu-message-reason',
      '.mu-quote',
      '.mu-message-name',
    ]) {
      expect(await log.locator(part, { hasText: HOSTILE }).count(), part).toBeGreaterThan(0)
    }
    expect(await page.locator('img[src=x], a[href^=javascript]').count()).toBe(0)
    expect([await page.evaluate('window.ran'), fetched]).toEqual([undefined, []])
  },
)

it('is used from the keyboard with a visible focus, and offers no jump while the end is in view', async () => {
  const { page, log, say, button, settled } = await openDemo()
  await page.evaluate(() => (demo.hermes.script = () => 'Well, @user?'))
  await say('@atlas go')
  await log.locator('[data-outcome=replied]').waitFor()
  await settled()
  const reached: (string | null)[] = []
  while (reached.at(-1) !== 'Find' && reached.length < 20) {
    await page.keyboard.press('Shift+Tab')
    reached.push(await page.evaluate(() => document.activeElement!.getAttribute('aria-label')))
    expect(await focusShows(page), `${reached.at(-1)}`).toBe(true)
  }
  expect(reached).toEqual(expect.arrayContaining(['Reply', 'React', 'Copy message', 'Messages', 'Room menu', 'Find']))

  await page.keyboard.press('Enter')
  await page.locator('.mu-room-find input:focus').fill('well')
  await log.locator('[aria-current]').waitFor()
  await expect.poll(() => button('Jump to latest').count()).toBe(0)
})

it('makes and runs a hosted room in the same view', async () => {
  const { page, log, say, button, violations } = await openDemo({ kind: 'strict' })
  await page.evaluate(() => {
    const tool = { name: 'terminal', args: { command: 'rm -rf old' } }
    demo.hermes.script = ({ profile, toolResults }) =>
      profile === 'quill' ? 'Written.' : toolResults[0] ? 'Over to @quill now' : { tool }
  })
  await button('New room').click()
  for (const name of [/^Atlas/, /^Quill/, /^Keep running/]) await page.getByRole('checkbox', { name }).check()
  await button('Create room').click()
  await page.getByText(/^This is the start of Atlas.* and Quill/).waitFor()
  await say('@atlas tidy')
  await button('Allow once').waitFor()
  expect(await page.getByRole('button', { name: /^Steer/ }).isDisabled()).toBe(true)
  expect(await violations()).toEqual([])
  await page.screenshot({ path: '.output/shots/demo-hosted.png' })
  await button('Allow once').click()
  await log.getByText('Written.').waitFor()
  expect(await log.locator('[data-author=atlas] .mu-mention').allTextContents()).toEqual(['@quill'])
})
