import type { Page } from 'playwright-core'
import { expect, it } from 'vitest'
import { useDemo } from './demo'

const openDemo = useDemo()
const HOSTILE = '--yes $(id) <img src=x onerror=ran=1> [a](javascript:ran=1)'

function teamsIn(page: Page) {
  const dialog = page.locator('.mu-dialog').last()
  const command = (label: string) => page.evaluate((label) => demo.desktop.runCommand(`Muster: ${label}`), label)
  return {
    dialog,
    command,
    row: page.locator('.mu-stages:visible'),
    async choose(menu: string, ...labels: string[]) {
      await page.getByLabel(menu).locator('visible=true').click()
      for (const label of labels) await page.locator('.mu-menu').getByText(label, { exact: true }).last().click()
    },
    async pick(text: string) {
      const [chooser] = await Promise.all([
        page.waitForEvent('filechooser'),
        page.keyboard.press('Shift').then(() => command('Import a team file')),
      ])
      await chooser.setFiles({ name: 'crew.json', mimeType: 'application/json', buffer: Buffer.from(text) })
    },
  }
}

it('has nothing for axe on any screen in either theme, and fits a window at 200% zoom', async () => {
  const { page, button, violations } = await openDemo({ viewport: { width: 700, height: 450 } })
  const { dialog, row, choose, command } = teamsIn(page)
  const check = async () => {
    for (const mode of ['dark', 'light'] as const) {
      await page.evaluate((mode) => demo.shell.mode.set(mode), mode)
      expect(await violations()).toEqual([])
    }
    for (const box of await page.locator('.mu-dialog-body, .mu-stages, .mu-usage').all())
      expect(await box.evaluate((it) => it.scrollWidth - it.clientWidth)).toBe(0)
  }
  await page.evaluate(() => void (demo.hermes.script = () => 'A finding.'))
  await choose('Filter, order and more', 'Starter teams', 'Writing team…')
  await dialog.locator('summary').first().click()
  await check()
  await button('Create and run').click()
  await row.getByText('waits for your sign-off').waitFor()
  await check()
  for (const [item, shown] of [
    ['Edit…', 'Add stage'],
    ['Schedule…', 'Confirm schedule'],
  ] as const) {
    await choose('Room menu', 'Workflows', 'Draft and polish', item)
    await dialog.getByText(shown).waitFor()
    await check()
    await page.keyboard.press('Escape')
  }
  await command('Search')
  await page.keyboard.type('r')
  await dialog.getByLabel('Room messages').waitFor()
  await check()
  await page.keyboard.press('Escape')
  await command('Usage')
  await page.getByLabel('Totals').getByRole('listitem').first().waitFor()
  await check()
})

it('keeps hostile text as text from a file to a run, a search and an export, by keyboard', async () => {
  const { page, button, fetched } = await openDemo()
  const { dialog, row, choose, command, pick } = teamsIn(page)
  const [name, soul, title, prompt, instruction] = Array(5).fill(HOSTILE)
  const routines = [{ title, prompt, schedule: '0 9 * * 1' }]
  const workflows = [{ name, task: HOSTILE, stages: [{ name, instruction, bots: ['a', '--b'], signOff: true }] }]
  const file = JSON.stringify({
    muster: 'team',
    format: 1,
    name,
    description: HOSTILE,
    bots: [
      { id: 'a', name, title, soul, routines, look: { shape: HOSTILE, color: 'url(/leak)' }, pet: HOSTILE },
      { id: '--b', name, description: HOSTILE, toolsets: { '$(id)': true } },
    ],
    rooms: [{ id: 'r', name, purpose: HOSTILE, picture: '<img src=x>', members: ['a', '--b'], workflows }],
  })
  const focusIsVisible = () => page.evaluate(() => getComputedStyle(document.activeElement!).outlineStyle !== 'none')
  await page.evaluate((reply) => void (demo.hermes.script = () => reply), HOSTILE)

  await pick(file.slice(0, -1))
  await page.getByText('not valid JSON').waitFor()
  await pick(file)
  await dialog.getByText('will lack what is not installed here: $(id)').waitFor()
  expect(await dialog.locator('h2').textContent()).toBe(HOSTILE)
  await button('Create').press('Enter')
  await row.getByRole('button').press('Enter')
  await dialog.getByLabel('Task').press('Control+Enter')
  await row.getByRole('textbox').fill(HOSTILE)
  await page.keyboard.press('Enter')
  await page.getByText('is sent back').last().waitFor()
  await row.getByText('waits for your sign-off').waitFor()
  await page.keyboard.press('Tab')
  expect(await focusIsVisible()).toBe(true)
  await page.keyboard.press('Enter')
  await row.getByText('Finished.').waitFor()
  expect(await row.evaluate((it) => it.contains(document.activeElement))).toBe(true)

  await choose('Room menu', 'Export team…')
  await dialog.getByText('arrives paused').waitFor()
  const [download] = await Promise.all([page.waitForEvent('download'), button('Save file').press('Enter')])
  const saved = JSON.parse(Buffer.concat(await (await download.createReadStream()).toArray()).toString())
  expect(download.suggestedFilename()).toMatch(/^\w[\w-]*\.team\.json$/)
  expect(saved.bots).toMatchObject([
    { id: 'a', name, soul, routines },
    { id: 'b', description: HOSTILE },
  ])
  expect(saved.rooms[0].workflows[0].stages[0]).toMatchObject({ name, instruction })

  await command('Search')
  await page.keyboard.type('<img src')
  for (const section of ['Bots', 'Rooms', 'Routines', 'Room messages'])
    expect(await dialog.getByLabel(section, { exact: true }).textContent()).toContain('<img src=x')
  await page.keyboard.press('ArrowDown')
  expect(await focusIsVisible()).toBe(true)
  await page.keyboard.press('Escape')
  await command('Usage')
  await page.getByLabel('Totals').getByText(HOSTILE).first().waitFor()

  expect(await page.locator('img[src=x], a[href^=javascript]').count()).toBe(0)
  expect(await page.evaluate('globalThis.ran')).toBeUndefined()
  expect(fetched).toEqual([])
})
