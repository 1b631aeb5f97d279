import type { Page } from 'playwright-core'
import { expect, it } from 'vitest'
import { useDemo } from './demo'

const openDemo = useDemo()
const HOSTILE = '--yes $(id) `id` <img src=x onerror=ran=1> [a](javascript:ran=1)'

function paneIn(page: Page) {
  const dialog = page.locator('.mu-dialog').last()
  const row = (name: string) => page.locator(`[data-bot="local/${name}"] .mu-bot-row`)
  const pick = async (...labels: string[]) => {
    for (const label of labels) await page.locator('.mu-menu').getByText(label, { exact: true }).last().click()
  }
  return {
    dialog,
    row,
    field: (label: string) => dialog.getByLabel(label, { exact: true }),
    closed: () => dialog.waitFor({ state: 'detached' }),
    command: (label: string) => page.evaluate((label) => demo.desktop.runCommand(`Muster: ${label}`), label),
    choose: (name: string, ...labels: string[]) =>
      row(name)
        .click({ button: 'right' })
        .then(() => pick(...labels)),
    refresh: () =>
      page
        .getByLabel('Filter, order and more')
        .click()
        .then(() => pick('Refresh')),
  }
}

it('has nothing for axe on any screen in either theme, and fits a window at 200% zoom', async () => {
  const { page, violations } = await openDemo({ viewport: { width: 700, height: 450 } })
  const { dialog, row, field, choose, command, refresh } = paneIn(page)
  const check = async () => {
    for (const mode of ['dark', 'light'] as const) {
      await page.evaluate((mode) => demo.shell.mode.set(mode), mode)
      expect(await violations()).toEqual([])
    }
    const spills = (it: Element) => {
      const { right, bottom } = it.getBoundingClientRect()
      return right > innerWidth || bottom > innerHeight || it.scrollWidth > it.clientWidth
    }
    for (const box of await page.locator('.mu-menu, .mu-dialog, .mu-dialog-body').all())
      expect(await box.evaluate(spills)).toBe(false)
    await page.keyboard.press('Escape')
  }
  await page.evaluate(() => {
    demo.hermes.profile('vera').config.model = {}
    demo.hermes.addSession('atlas', { title: 'Bot Chat', messages: ['q', 'a'] })
  })
  await choose('atlas', 'Open chat')
  await refresh()
  await row('vera').getByText('No model').waitFor()
  await page.getByText('Active now').waitFor()
  await choose('quill', 'Mark as unread')
  await check()
  await choose('atlas', 'Move to group')
  await check()
  await choose('atlas', 'Edit Profile…')
  expect(await field('Name').evaluate((it) => it === document.activeElement)).toBe(true)
  for (const fold of ['Advanced', 'Toolsets:', 'Skills:', 'Portrait…']) await dialog.getByText(fold).click()
  await check()
  await command('New Agent')
  await page.keyboard.type('Dee')
  expect(await field('Profile name').inputValue()).toBe('dee')
  for (const fold of ['Advanced', 'Pet…']) await dialog.getByText(fold).click()
  await check()
  for (const open of [() => choose('atlas', 'Sessions…'), () => command('Go to bot…')]) {
    await open()
    await dialog.locator('li').first().waitFor()
    await check()
  }
  await choose('atlas', 'Delete Profile…')
  await check()
  await command('Diagnostics')
  await check()
})

it('keeps markup, shell syntax and leading dashes as text, and out of every command', async () => {
  const { page, fetched } = await openDemo()
  const { dialog, row, field, choose, command, closed, refresh } = paneIn(page)
  await command('New Agent')
  for (const label of ['Name', 'Title', 'Description']) await field(label).fill(HOSTILE)
  await field('Profile name').fill('--yes')
  await dialog.getByText('Start with a letter or a digit.').waitFor()
  await field('Profile name').fill('evil')
  await dialog.getByText('Advanced').click()
  await field('SOUL.md').fill(HOSTILE)
  await field('Name').press('Enter')
  await closed()
  await choose('evil', 'Move to group', 'New group…')
  await field('Group name').fill(HOSTILE)
  await page.keyboard.press('Enter')
  await page.locator('[data-group]').getByText(HOSTILE, { exact: true }).waitFor()
  await choose('evil', 'Duplicate…')
  await page.keyboard.press('Enter')
  await closed()
  await page.evaluate((text) => demo.hermes.addSession('evil', { title: text, messages: [text, text] }), HOSTILE)
  await refresh()
  await choose('evil', 'Sessions…')
  await dialog.locator('li').getByText(HOSTILE, { exact: true }).waitFor()

  expect(await row('evil').locator('bdi').textContent()).toBe(HOSTILE)
  expect(await page.locator('.mu-root :is([onerror], a[href^=javascript])').count()).toBe(0)
  const { stored, commands } = await page.evaluate(() => ({
    stored: demo.hermes.profile('evil'),
    commands: JSON.stringify(['cli.exec', 'shell.exec'].map((name) => demo.hermes.rpcsOf(name).map((it) => it.params))),
  }))
  expect(stored).toMatchObject({ description: HOSTILE, soul: expect.stringContaining(HOSTILE) })
  expect(commands).toContain('evil')
  expect(commands).not.toMatch(/\$\(id|`id`|<img/)
  expect([await page.evaluate('window.ran'), fetched]).toEqual([undefined, []])
})

it('works from the keyboard, with a visible focus that comes back from a menu and a dialog', async () => {
  const { page } = await openDemo()
  const { row, closed } = paneIn(page)
  const press = async (...keys: string[]) => {
    for (const key of keys) await page.keyboard.press(key, { delay: 20 })
  }
  const ringed = (name: string) =>
    expect
      .poll(() =>
        page.evaluate(() => [
          document.activeElement!.ariaLabel,
          getComputedStyle(document.activeElement!).outlineStyle,
        ]),
      )
      .toEqual([name, 'solid'])
  const marks = page.locator('[data-overlay-surface]')
  await row('default').focus()
  await press('End', 'Tab')
  await ringed('Actions for Vera')
  await press('Space', 'e', 'Enter')
  await page.getByRole('dialog', { name: 'Edit Vera' }).waitFor()
  await press('Escape')
  await closed()
  await ringed('Actions for Vera')
  expect(await row('vera').locator('..').locator(marks).count()).toBe(1)
  await page.getByLabel('Search bots and rooms').fill('atl')
  await press('Enter')
  await expect.poll(() => row('atlas').getAttribute('aria-current')).toBe('true')
  await page.getByLabel('Search bots and rooms').fill('')
  await row('quill').click()
  expect(await marks.count()).toBe(0)
})

it('draws a screenful of 2,000 bots wherever it is scrolled to, and searches them with no request', async () => {
  const { page } = await openDemo()
  const { row, refresh } = paneIn(page)
  await page.evaluate(() => {
    for (let index = 0; index < 2000; index++) demo.hermes.addProfile(`bot-${1000 + index}`, { skills: [] })
  })
  await refresh()
  await row('bot-1000').waitFor()
  for (const index of [3, 700, 1990, 250]) {
    await page.locator('.mu-pane-body').evaluate((it, top) => it.scrollTo(0, top), index * 44)
    for (const near of [0, 9]) await row(`bot-${1000 + index + near}`).waitFor()
    expect(await page.locator('.mu-roster > li').count()).toBeLessThan(35)
  }
  const lists = () =>
    page.evaluate(() => demo.hermes.rpcs.filter(({ method }) => method.startsWith('profiles.')).length)
  const before = await lists()
  await page.getByLabel('Search bots and rooms').pressSequentially('bot-2999')
  await row('bot-2999').waitFor()
  expect([await page.locator('.mu-roster > li').count(), await lists()]).toEqual([1, before])
})
