import type { Page } from 'playwright-core'
import { afterAll, beforeAll, expect, it } from 'vitest'
import { bundle } from '../../build.mjs'
import { describeDesktop } from '../live/suite'
import { type Desktop, startDesktop } from './desktop'

const BOT_MODE_ROOMS = 'hermes.plugin.hermes-bots.group-chats'
const patiently = { timeout: 30_000 }
const shots = process.env.MUSTER_SHOTS

const messagesOn = (page: Page) => page.getByRole('log').locator('article:not([data-outcome=passed])').allInnerTexts()
const showing = (...texts: string[]) => texts.map((text) => expect.stringContaining(text))

describeDesktop('carrying rooms over', () => {
  let desktop: Desktop
  let source: string

  async function shoot(name: string) {
    for (const theme of shots ? (['dark', 'light'] as const) : []) {
      await desktop.setTheme(theme)
      await desktop.screenshot(`${shots}/${name}-${theme}.png`)
    }
  }

  async function say(text: string, reply: string) {
    await desktop.page.getByRole('textbox', { name: 'Message the room' }).fill(text)
    await desktop.page.keyboard.press('Enter')
    await desktop.page.getByRole('log').locator('[data-outcome=replied]', { hasText: reply }).waitFor()
    await desktop.page.getByRole('button', { name: 'Stop', exact: true }).waitFor({ state: 'detached' })
  }

  beforeAll(async () => {
    source = (await bundle()).source
    desktop = await startDesktop({
      botMode: true,
      profiles: ['ada', { name: 'bob', env: { OWN_SECRET: '1' } }],
      script: ({ profile, prompt }) => {
        const topic = [...prompt.matchAll(/Plan (\w+)/g)].at(-1)?.[1]
        return topic ? `${profile} plans ${topic}` : '(pass)'
      },
    })
  })
  afterAll(() => desktop?.close())

  it('imports a room that the bundled Bot Mode made, and leaves its storage alone', async () => {
    const { page } = desktop
    await page.getByRole('tab', { name: 'Bots' }).click()
    await page.getByRole('button', { name: 'New agent or group chat' }).click()
    await page.getByRole('menuitem', { name: 'New Group Chat' }).click()
    const dialog = page.getByRole('dialog')
    for (const name of ['Ada', 'Bob']) await dialog.locator('label', { hasText: name }).getByRole('checkbox').click()
    await dialog.getByLabel('Group name').fill('Launch')
    await dialog.getByRole('button', { name: /Create Group/ }).click()
    await page.getByLabel('Message Launch').last().fill('Plan Monday')
    await page.keyboard.press('Enter')
    const stored = () => page.evaluate((key) => localStorage[key], BOT_MODE_ROOMS)
    await expect.poll(stored, patiently).toContain('bob plans Monday')

    desktop.installPlugin({ text: source })
    await desktop.reload()
    const before = await stored()
    expect(desktop.errors).toEqual([])
    await page.getByRole('tab', { name: 'Muster' }).click()
    await page.getByText('Bot Mode has 1 room with history.').waitFor()
    await page.getByRole('button', { name: 'Import…' }).click()
    await shoot('import')
    await page.getByRole('button', { name: 'Import', exact: true }).click()
    await page.getByText('with history.').waitFor({ state: 'detached' })
    await page.getByRole('button', { name: 'Open chat' }).click()

    await expect
      .poll(() => messagesOn(page), patiently)
      .toEqual(showing('Plan Monday', 'ada plans Monday', 'bob plans Monday'))
    expect(await stored()).toBe(before)
    await shoot('imported')
  })

  it('rebuilds the room from empty storage, starting no backend and sending nothing twice', async () => {
    const { page, hermes, model } = desktop
    await say('@ada Plan Tuesday', 'ada plans Tuesday')
    await say('@bob Plan Wednesday', 'bob plans Wednesday')
    await page.evaluate((key) => {
      localStorage.removeItem(key)
      localStorage['hermes.desktop.pluginDecisions.v2'] = JSON.stringify({ 'hermes-bots': false })
    }, BOT_MODE_ROOMS)
    desktop.removePlugin()
    await desktop.reload()
    await page.evaluate(() => new Promise((done) => (indexedDB.deleteDatabase('muster').onsuccess = done)))
    await hermes.backends.get('bob')?.kill()
    const started = [...desktop.startedBackends]
    const { length: calls } = model.calls
    desktop.installPlugin({ text: source })
    await desktop.reload()
    await page.getByRole('tab', { name: 'Bots' }).click()
    await page.getByRole('button', { name: 'Open chat' }).click()

    const days = ['Monday', 'ada plans Monday', 'bob plans Monday', 'Tuesday', 'ada plans Tuesday', 'Wednesday']
    await expect.poll(() => messagesOn(page), patiently).toEqual(showing(...days, 'bob plans Wednesday'))
    expect(desktop.startedBackends).toEqual(started)
    expect(model.calls).toHaveLength(calls)
    await shoot('rebuilt')

    await say('@ada Plan Thursday', 'ada plans Thursday')
    const given = [...model.calls.at(-1)!.prompt.matchAll(/"text":"(.*?)"/g)].map((match) => match[1])
    expect(given).toEqual(['@bob Plan Wednesday', 'bob plans Wednesday', '@ada Plan Thursday'])
  })

  it('says why this Hermes cannot host a room', async () => {
    await desktop.runCommand('Muster: New room')
    await desktop.page.getByText('is too old to host rooms').waitFor()
    expect(await desktop.page.getByLabel('Keep running when Desktop is closed').isDisabled()).toBe(true)
    await shoot('hosting')
  })
})
