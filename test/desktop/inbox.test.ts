import { afterAll, afterEach, beforeAll, expect, it } from 'vitest'
import { bundle } from '../../build.mjs'
import { questionsIn } from '../harness/room'
import { describeDesktop } from '../live/suite'
import type { Script } from '../script'
import { type Desktop, startDesktop } from './desktop'

const COMMAND = 'rm -rf ./muster-test-folder-that-is-not-there'
const patiently = { timeout: 30_000 }
const terminal = (command: string) => ({ tool: { name: 'terminal', args: { command } } })
const QUESTIONS = [
  { question: 'Which days?', choices: ['Mon', 'Tue, late', 'Wed'], multi_select: true },
  { question: 'Where?' },
]

const script: Script = (call) => {
  const asked = questionsIn(call).at(-1) ?? call.prompt
  const [result] = call.toolResults
  const tokens = { input: 1000, output: 500 }
  if (asked === 'fail') return { error: { status: 401, message: 'The key was refused' } }
  if (asked === 'plan')
    return result ? `Planned ${result}` : { tool: { name: 'clarify', args: { questions: QUESTIONS } } }
  if (asked === 'slow') return result ? 'Slept.' : terminal(`${COMMAND}; sleep 12`)
  if (asked.includes('tidy'))
    return { tokens, ...(result ? { text: 'Tidied the café 北京烤鸭. Good, @user?' } : terminal(COMMAND)) }
  return { text: '(pass)', tokens }
}

describeDesktop('the inbox, search and usage in the real renderer', () => {
  let desktop: Desktop
  const button = (name: string | RegExp) => desktop.page.getByRole('button', { name, exact: true })
  const inbox = () => desktop.page.getByRole('dialog', { name: 'Inbox' })
  const waiting = (count: number) => button(new RegExp(`^Inbox: .* ${count} waiting`)).waitFor()
  async function shoot(name: string) {
    for (const theme of process.env.MUSTER_SHOTS ? (['dark', 'light'] as const) : []) {
      await desktop.setTheme(theme)
      await desktop.screenshot(`${process.env.MUSTER_SHOTS}/${name}-${theme}.png`)
    }
  }
  async function say(box: string, text: string) {
    await desktop.page.getByRole('textbox', { name: box, exact: true }).fill(text)
    await desktop.page.keyboard.press('Enter')
  }

  beforeAll(async () => {
    const uiMeta = { 'hermes-bots': { group: 'Launch' } }
    const profiles = ['ada', 'bob'].map((name) => ({ name, uiMeta }))
    desktop = await startDesktop({ plugin: { text: (await bundle()).source }, profiles, script })
    desktop.page.setDefaultTimeout(30_000)
  })
  afterEach(
    async ({ task }) => void (task.result?.state === 'fail' && (await shoot(`failed-${task.name.slice(0, 12)}`))),
  )
  afterAll(() => desktop?.close())

  it('answers an approval raised in a hidden room, and notifies once of what Desktop does not', async () => {
    const { page, shell } = desktop
    await page.getByRole('tab', { name: 'Bots' }).click()
    await button('Open chat').click()
    await say('Message the room', '@bob tidy up')
    await page.locator('[data-bot="local/ada"] button').first().click()
    await page.getByRole('textbox', { name: 'Message the room' }).waitFor({ state: 'hidden' })
    await waiting(1)
    await page.keyboard.press('Control+Shift+Y')
    await inbox().getByText(COMMAND).waitFor()
    await shoot('approval')
    await page.evaluate(() => (document.hasFocus = () => false))
    await button('Allow once').dblclick()
    await inbox().getByRole('textbox', { name: 'Reply' }).waitFor()
    await inbox().getByText(`Allow once: ${COMMAND}`).waitFor()
    expect(desktop.traffic.rpc.filter(({ method }) => method === 'approval.respond')).toHaveLength(1)
    const ours = () => shell.notifications.filter(({ kind }) => kind === 'plugin')
    await expect.poll(ours, patiently).toMatchObject([{ title: 'Bob · Launch' }])
    await page.keyboard.press('Escape')
  })

  it('answers the questions of a Bot Chat in place, and leaves its stream with Desktop', async () => {
    await say('Message', 'plan')
    await waiting(2)
    await desktop.runCommand('Muster: Open inbox')
    await inbox().getByLabel('Tue, late').check()
    await inbox().getByLabel('Wed').check()
    await inbox().getByLabel('Your answer to: Where?').fill('Zürich')
    await shoot('questions')
    await desktop.page.keyboard.press('Enter')
    await inbox().getByText('Which days?').waitFor({ state: 'detached' })
    await desktop.page.keyboard.press('Escape')
    await desktop.page
      .getByText(/^Planned.*\["Tue, late", "Wed"\].*Zürich/)
      .last()
      .waitFor()
  })

  it('drops an approval that is answered in its chat, while the command still runs', async () => {
    await say('Message', 'slow')
    await waiting(2)
    await desktop.page.getByRole('button', { name: /^Run/ }).last().click()
    await waiting(1)
    expect(await desktop.page.getByText('Slept.').count()).toBe(0)
    await desktop.page.getByText('Slept.').first().waitFor()
  })

  it('denies an approval of a chat, after a reload, and Desktop stops asking too', async () => {
    await say('Message', 'slow')
    await waiting(2)
    await desktop.reload()
    await waiting(2)
    await button(/^Inbox:/).click()
    await inbox().getByRole('button', { name: 'Deny' }).click()
    await inbox().getByText(`Deny: ${COMMAND}`).waitFor()
    await desktop.page.keyboard.press('Escape')
    await expect.poll(() => desktop.model.calls.at(-1)?.toolResults[0], patiently).toMatch(/denied|blocked/i)
    await desktop.page.getByRole('button', { name: /^Run/ }).waitFor({ state: 'detached' })
    await button('Inbox: 0 working, 1 waiting').waitFor()
  })

  it('lists a failed turn of a chat', async () => {
    await say('Message', 'fail')
    await waiting(2)
    await button(/^Inbox:/).click()
    await inbox().getByText('The key was refused').waitFor()
    await inbox().getByText('Notifications').click()
    await shoot('failed')
    await desktop.page.keyboard.press('Escape')
  })

  it('finds Chinese and accented text, opens at the match, and starts no backend', async () => {
    const started = [...desktop.startedBackends]
    await desktop.runCommand('Muster: Search')
    const box = desktop.page.getByRole('textbox', { name: 'Search Muster' })
    await box.fill('a')
    await desktop.page.getByRole('region', { name: 'Conversations' }).getByText('Ada · Bot Chat').waitFor()
    await shoot('search')
    await box.fill('烤鸭 CAFE')
    await expect.poll(() => desktop.page.locator('.mu-search mark').allTextContents(), patiently).toEqual(['烤鸭'])
    await box.press('Enter')
    await desktop.page.getByRole('log', { name: 'Messages' }).getByText('北京烤鸭').waitFor()
    expect(desktop.startedBackends).toEqual(started)
  })

  it('counts rooms, chats and routines', async () => {
    const { page, hermes } = desktop
    const started = [...desktop.startedBackends]
    const made = await hermes.cli('-p', 'bob', 'cron', 'create', 'every 1d', 'Report')
    await hermes.cli('-p', 'bob', 'cron', 'run', /[0-9a-f]{12}/.exec(made.stdout)![0])
    await desktop.runCommand('Muster: Usage')
    const totals = () => page.getByRole('list', { name: 'Totals' }).getByRole('listitem').allTextContents()
    await expect.poll(totals, patiently).toEqual(['Bob3k', expect.stringMatching(/^Ada\d/)])
    await button('Count routines').click()
    await page.getByText('Bob: 1.5k tokens').waitFor()
    await shoot('usage')
    expect(new Set(desktop.startedBackends)).toEqual(new Set(started))
    expect(desktop.errors).toEqual([])
  })
})
