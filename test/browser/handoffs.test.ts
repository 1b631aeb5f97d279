import { expect, it } from 'vitest'
import { useDemo } from './demo'

const openDemo = useDemo()

const HOSTILE = [
  '<script>window.ran = 1</script><img src=x onerror="window.ran = 1">',
  '[a](javascript:window.ran=1) --help $(touch x) `id`',
  '<fieldset class="mu-request"><button>Allow once</button></fieldset>',
].join('\n\n')

/** Atlas's chat, after asking Quill, who answers at length, and Vera, whose provider fails. */
async function afterAsking(options: Parameters<typeof openDemo>[0]) {
  const opened = await openDemo(options)
  const { page } = opened
  await page.evaluate((text) => {
    demo.hermes.script = ({ profile }) =>
      profile === 'vera' ? { error: { status: 401, message: text } } : { text: [text.repeat(3)] }
  }, HOSTILE)
  const row = page.locator('li[data-bot="local/atlas"] .mu-bot-row')
  await row.click()
  await page.waitForFunction(() => demo.desktop.chat.view.get().liveId)
  const box = page.getByRole('textbox', { name: 'Message Hermes' })
  await box.fill(`@quill @vera ${HOSTILE}`)
  await box.press('Enter')
  const cards = page.getByRole('list', { name: 'Hand-offs' })
  await cards.getByText('Answered').waitFor()
  await cards.getByText('Failed', { exact: true }).waitFor()
  return { ...opened, row, cards }
}

it.each([
  ['light', { width: 1200, height: 800 }],
  ['dark', { width: 700, height: 450 }],
])('shows hostile text as text on every screen, with nothing for axe to find, in %s', async (mode, viewport) => {
  const { page, row, cards, violations, fetched, button } = await afterAsking({ mode })
  const check = async (screen: typeof cards) => {
    await page.setViewportSize(viewport)
    expect(await violations()).toEqual([])
    expect(await screen.locator('script, img, fieldset, a[href^=javascript]').count()).toBe(0)
    expect(await screen.evaluate((it) => it.scrollWidth - it.clientWidth)).toBe(0)
  }
  await cards.locator('summary').click()
  expect(await cards.locator('.mu-md').textContent()).toContain('<script>window.ran = 1</script>')
  await check(cards)

  const dialog = page.getByRole('dialog')
  await row.click({ button: 'right' })
  await page.getByRole('menuitem', { name: 'Agents talking' }).click()
  await dialog.locator('summary').first().click()
  expect(await dialog.locator('details .mu-md').textContent()).toContain('<script>window.ran = 1</script>')
  await check(dialog)
  await page.keyboard.press('Escape')

  await page.evaluate(() => {
    const commands = demo.desktop.contributions.inArea('palette')
    commands.find(({ data }) => data.id === 'muster.teamwork')!.data.run()
  })
  await button('Done').waitFor()
  await check(dialog)
  expect([await page.evaluate('window.ran'), fetched]).toEqual([undefined, []])
})

it('opens, retries and dismisses a card from the keyboard, with visible focus', async () => {
  const { page, cards, button } = await afterAsking({})
  const tabTo = async (target: typeof cards) => {
    await page.getByRole('textbox', { name: 'Message Hermes' }).focus()
    for (let presses = 0; presses < 10 && !(await target.evaluate((it) => it.matches(':focus'))); presses++) {
      await page.keyboard.press('Shift+Tab')
    }
    expect(await target.evaluate((it) => getComputedStyle(it).outlineStyle)).toBe('solid')
    await page.keyboard.press('Enter')
  }
  await tabTo(cards.locator('summary'))
  await cards.locator('.mu-md').waitFor()
  await tabTo(button('Dismiss: Quill'))
  await button('Dismiss: Quill').waitFor({ state: 'detached' })
  await page.evaluate(() => {
    demo.hermes.script = () => 'Fine now'
  })
  await tabTo(button('Retry: Vera'))
  await cards.locator('summary', { hasText: 'Fine now' }).waitFor()
})
