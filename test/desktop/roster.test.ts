import { afterAll, beforeAll, expect, it } from 'vitest'
import { bundle } from '../../build.mjs'
import { describeDesktop } from '../live/suite'
import { type Desktop, startDesktop } from './desktop'

const patiently = { timeout: 30_000 }
const script = ({ profile, prompt }) => ({
  delayMs: prompt.includes('slowly') ? 2500 : 0,
  text: `**${profile}** heard ${prompt.slice(0, 24)}`,
})

let desktop: Desktop
const row = (id: string) => desktop.page.locator(`[data-bot="${id}"] .mu-bot-row`)
const tab = (name: string) => desktop.page.getByRole('tab', { name, exact: true }).click()
const inChat = (text: string) => desktop.page.getByText(text).and(desktop.page.locator(':visible:not(.mu-root *)'))
const opened = (id: string) => row(id).and(desktop.page.locator('[aria-current=true]:not(:has(.mu-spin))')).waitFor()

async function open(id: string) {
  await row(id).click()
  await opened(id)
}

async function send(text: string) {
  await desktop.page.getByRole('textbox', { name: 'Message', exact: true }).fill(text)
  await desktop.page.keyboard.press('Enter')
}

async function choose(id: string, ...labels: string[]) {
  await row(id).click({ button: 'right' })
  for (const label of labels) await desktop.page.locator('.mu-menu').getByText(label, { exact: true }).last().click()
}

async function sessionsOf(profile: string) {
  const socket = await desktop.hermes.connect()
  const { sessions } = await socket.request('session.list', { profile, include_hidden: true })
  socket.close()
  return sessions
}

describeDesktop('the Bots pane', () => {
  const crew = { 'hermes-bots': { groups: ['Crew'] } }

  beforeAll(async () => {
    desktop = await startDesktop({
      plugin: { text: (await bundle()).source },
      script,
      profiles: ['ada', { name: 'bob', uiMeta: crew }, { name: 'cy', uiMeta: crew }],
      remotes: [{ id: 'lab', label: 'Lab box', profiles: ['rex'] }],
    })
    await tab('Bots')
  })
  afterAll(() => desktop?.close())

  it('previews a hidden chat that has no pin, and starts no backend for a look', async () => {
    await desktop.hermes.cli('-p', 'bob', 'chat', '-c', 'Bot Chat', '--create-if-missing', '-Q', '-q', 'a knock')
    const socket = await desktop.hermes.connect()
    const [chat] = await sessionsOf('bob')
    await socket.request('session.set_hidden', { profile: 'bob', session_id: chat.id, hidden: true })
    await desktop.reload()
    await tab('Bots')
    await row('local/bob').getByText('bob heard a knock').waitFor()
    for (const id of ['local/ada', 'local/bob', 'lab/rex']) await row(id).hover()
    await choose('local/bob', 'Sessions…')
    await desktop.page.getByRole('dialog').getByText('a knock').waitFor()
    await desktop.page.keyboard.press('Escape')
    expect(desktop.startedBackends).toEqual(['default'])
  })

  it('makes one chat of ten quick clicks, with no model call', async () => {
    const calls = desktop.model.calls.length
    await row('local/ada').click({ clickCount: 10 })
    await opened('local/ada')
    expect(desktop.model.calls).toHaveLength(calls)
    await send('a bell')
    await row('local/ada').getByText('ada heard a bell').waitFor()
    expect(await sessionsOf('ada')).toMatchObject([{ title: 'Bot Chat', message_count: 2 }])
  })

  it('adopts a chat, and keeps a reply in the background unread across a reload', async () => {
    await open('local/bob')
    await inChat('a knock').first().waitFor()
    expect(await sessionsOf('bob')).toHaveLength(1)
    await send('slowly now')
    await open('local/ada')
    await row('local/bob').getByText('Unread').waitFor({ state: 'attached' })
    await desktop.reload()
    await tab('Bots')
    await expect.poll(() => row('local/bob').getAttribute('data-unread')).toBe('true')
    await open('local/bob')
    await expect.poll(() => row('local/bob').getAttribute('data-unread')).toBe('false')
  })

  it('brings a chat in front of a room, on either connection', async () => {
    await open('lab/rex')
    await send('a horn')
    await row('lab/rex').getByText('rex heard a horn').waitFor()
    const said = { 'lab/rex': 'a horn', 'local/ada': 'a bell' }
    for (const id of ['lab/rex', 'local/ada', 'local/ada', 'lab/rex', 'local/ada']) {
      await desktop.page
        .locator('[data-group]')
        .getByRole('button', { name: /Open chat/ })
        .click()
      await desktop.page.locator('.mu-bot-row[aria-current=true]').waitFor({ state: 'detached' })
      await open(id)
      await inChat(said[id]).first().waitFor()
    }
  })

  it('stays in a room that was opened while a chat was still on its way', async () => {
    expect(desktop.startedBackends).not.toContain('cy')
    await row('local/cy').click()
    await expect.poll(() => desktop.startedBackends, patiently).toContain('cy')
    await desktop.page.getByRole('button', { name: /Open chat/ }).click()
    await row('local/cy').locator('.mu-spin').waitFor({ state: 'detached' })
    await desktop.page.waitForTimeout(1500)
    expect(await desktop.page.getByLabel('Message the room').isVisible()).toBe(true)
    await open('local/ada')
  })

  it('starts fresh on /new, and keeps the old chat readable', async () => {
    await send('/new')
    await desktop.page.getByText('Ada has a fresh chat').first().waitFor()
    await send('a drum')
    await row('local/ada').getByText('ada heard a drum').waitFor()
    expect(desktop.model.calls.at(-1).messages).toHaveLength(1)
    await choose('local/ada', 'Sessions…')
    await desktop.page.getByRole('button', { name: /Earlier chat/ }).click()
    await inChat('a bell').first().waitFor()
    expect(await desktop.page.getByRole('textbox', { name: 'Message', exact: true }).textContent()).toBe('')
  })

  it('arranges bots by drag and by keyboard', async () => {
    const { page } = desktop
    const lastThree = async () =>
      (await page.locator('[data-bot]').evaluateAll((rows) => rows.map((it) => it.dataset.bot))).slice(-3).join(' ')
    await row('local/ada').dragTo(page.locator('[data-group]'))
    await expect.poll(lastThree, patiently).toBe('local/ada local/bob local/cy')
    await row('local/ada').focus()
    await page.keyboard.press('Alt+ArrowDown')
    await page.keyboard.press('Alt+ArrowDown')
    await expect.poll(lastThree, patiently).toBe('local/bob local/cy local/ada')
    await page.keyboard.press('ArrowUp')
    await expect.poll(() => row('local/cy').evaluate((it) => it === document.activeElement)).toBe(true)
    await row('local/cy').dragTo(row('local/bob'), { targetPosition: { x: 60, y: 5 } })
    await expect.poll(lastThree, patiently).toBe('local/cy local/bob local/ada')
    expect(desktop.errors).toEqual([])
  })

  it('presses a focused row with Space, which Desktop would type into its chat', async () => {
    const { page } = desktop
    await row('local/bob').focus()
    await page.keyboard.press('Space')
    await opened('local/bob')
    await page.getByRole('textbox', { name: 'Message', exact: true }).click()
    expect(await page.locator('[data-overlay-surface]').count()).toBe(0)
  })

  it("opens a new bot's chat at once", async () => {
    const { page } = desktop
    await page.getByRole('button', { name: 'New Agent' }).click()
    await page.getByRole('dialog').getByLabel('Name', { exact: true }).fill('Dee')
    await page.keyboard.press('Enter')
    await opened('local/dee')
    await send('a flute')
    await row('local/dee').getByText('dee heard a flute').waitFor()
    expect(await sessionsOf('dee')).toMatchObject([{ title: 'Bot Chat', message_count: 2 }])
  })

  it('keeps an offline machine listed, and makes no chat there after a failed lookup', async () => {
    const { page, remotes } = desktop
    await remotes.lab.setNetwork('offline')
    await row('lab/default').click()
    const failure = page.getByRole('alert').filter({ hasText: 'Could not open the chat with Hermes' })
    await failure.waitFor()
    await page.getByRole('button', { name: 'Filter, order and more' }).click()
    await page.getByRole('menuitem', { name: 'Refresh' }).click()
    await row('lab/rex').getByText('Offline').waitFor()
    const socket = await remotes.lab.hermes.connect()
    expect(await socket.request('session.list', { include_hidden: true })).toEqual({ sessions: [] })
    await remotes.lab.setNetwork('online')
    await failure.getByRole('button', { name: 'Retry' }).click()
    await opened('lab/default')
    await row('lab/rex').getByText('Offline').waitFor({ state: 'detached', timeout: 5000 })
  })
})

describeDesktop('a home made by Bot Mode', () => {
  beforeAll(async () => {
    desktop = await startDesktop({ plugin: { text: (await bundle()).source }, script, botMode: true })
  })
  afterAll(() => desktop?.close())

  it('opens in Muster, and is unharmed afterwards', async () => {
    const { page } = desktop
    const theirs = page.locator('button:visible:not(.mu-root *)', { hasText: 'Scout Master' }).first()
    const openTheirs = () =>
      expect
        .poll(async () => {
          await theirs.click()
          await page.waitForTimeout(1500)
          return inChat('scout heard').count()
        }, patiently)
        .toBeGreaterThan(1)
    await tab('Bots')
    await page.getByRole('button', { name: 'New agent or group chat' }).click()
    await page.getByRole('menuitem', { name: 'New Agent' }).click()
    await page.getByPlaceholder('inbox-triage').fill('scout')
    await page.getByPlaceholder('Inbox Triage').fill('Scout Master')
    await page.getByRole('button', { name: 'Create Agent' }).click()
    await openTheirs()
    const chats = (await sessionsOf('scout')).map(({ id }) => id).sort()

    await tab('Muster')
    await page.getByRole('button', { name: 'Open Plugins' }).waitFor()
    await row('local/scout').locator('.mu-bot-title', { hasText: 'Scout Master' }).waitFor()
    await open('local/default')
    await open('local/scout')
    await send('a whistle')
    await row('local/scout').getByText('scout heard a whistle').waitFor()
    await choose('local/scout', 'Pin')
    await choose('local/scout', 'Move to group', 'New group…')
    await page.getByLabel('Group name').fill('Field')
    await page.keyboard.press('Enter')
    await page.locator('[data-group]').waitFor()
    await open('local/default')

    desktop.removePlugin()
    await desktop.reload()
    await tab('Bots')
    await openTheirs()
    await inChat('a whistle').nth(1).waitFor()
    expect((await sessionsOf('scout')).map(({ id }) => id).sort()).toEqual(chats)
  })
})
