import { execFileSync } from 'node:child_process'
import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { expect, it, onTestFinished } from 'vitest'
import { gate, questionsIn } from '../harness/room'
import { describeDesktop } from '../live/suite'
import { startDesktop } from './desktop'

const patiently = { timeout: 30_000 }
const BOTS = { 'José Ñ': 'jose-n', 小助手: 'bot', '🦊': 'bot-2' }

/** The two ways in which a release reaches a user. Git gives what is committed. */
const SOURCES = {
  'a git URL': () => ({ git: pathToFileURL('.').href }),
  'the npm tarball'() {
    const folder = mkdtempSync(join(tmpdir(), 'pack-'))
    onTestFinished(() => rmSync(folder, { recursive: true }))
    const name = execFileSync('npm', ['pack', '--silent', '--pack-destination', folder], { encoding: 'utf8' })
    return { tarball: join(folder, name.trim()) }
  },
}

async function windowWith(options) {
  const desktop = await startDesktop(options)
  onTestFinished(async ({ task }) => {
    if (task.result?.state === 'fail') await desktop.screenshot(`.output/shots/failed-${task.id}.png`)
    await desktop.close()
  })
  const { page } = desktop
  page.setDefaultTimeout(patiently.timeout)
  const button = (name: string) => page.getByRole('button', { name, exact: true })
  const box = page.getByRole('textbox', { name: 'Message the room' })
  return {
    desktop,
    page,
    button,
    row: (id: string) => page.locator(`[data-bot="${id}"] .mu-bot-row`),
    outcomes: () =>
      page
        .locator('[role=log] article')
        .evaluateAll((all) => all.map(({ dataset }) => `${dataset.author} ${dataset.outcome}`)),
    async say(text: string) {
      await box.fill(text)
      await box.press('Enter')
    },
  }
}

describeDesktop('the main job', () => {
  it.each(Object.keys(SOURCES))('works when installed from %s', async (source) => {
    const thinking = gate()
    const script = async (call) => {
      const asked = questionsIn(call).at(-1)
      if (!call.prompt.startsWith('[Muster room')) return `${call.profile} heard ${call.prompt}`
      if (asked === 'Go on for ever') return { text: 'Endless ', hold: gate().opened }
      await thinking.opened
      return asked ? `**${call.profile}** says ship it` : '(pass)'
    }
    const { desktop, page, button, row, outcomes, say } = await windowWith({ script })
    desktop.installPlugin(SOURCES[source]())
    await desktop.runCommand('Reload desktop plugins')
    await page.getByRole('tab', { name: 'Bots' }).click()

    for (const [name, profile] of Object.entries(BOTS)) {
      await button('New Agent').first().click()
      await page.getByLabel('Name', { exact: true }).fill(name)
      await page.keyboard.press('Enter')
      await page.locator(`[data-bot="local/${profile}"] [aria-current=true]`).getByText(name).waitFor()
    }
    await row('local/jose-n').click()
    await page.locator('[data-bot="local/jose-n"] [aria-current=true]').waitFor()
    expect(desktop.model.calls).toEqual([])
    await page.getByRole('textbox', { name: 'Message', exact: true }).fill('hola')
    await page.keyboard.press('Enter')
    await row('local/jose-n').getByText('jose-n heard hola').waitFor()

    for (const [at, profile] of Object.values(BOTS).entries()) {
      await row(`local/${profile}`).click({ button: 'right' })
      await page.getByRole('menuitem', { name: 'Move to group' }).click()
      await page.locator('[role^=menuitem]', { hasText: at === 0 ? 'New group…' : 'Launch' }).click()
      if (at === 0) await page.getByLabel('Group name').fill('Launch')
      if (at === 0) await page.keyboard.press('Enter')
      await expect.poll(() => page.locator('[data-group] ~ [data-bot]').count(), patiently).toBe(at + 1)
    }

    await button('Open chat').click()
    await say('Shall we ship?')
    await expect.poll(() => desktop.model.calls.length, patiently).toBe(2)
    await row('local/default').click()
    await page.locator('[data-bot="local/default"] [aria-current=true]').waitFor()
    thinking.open()
    await button('Open chat').click()
    const answered = ['user sent', 'bot replied', 'bot-2 replied', 'jose-n replied', 'bot passed', 'bot-2 passed']
    await expect.poll(outcomes, patiently).toEqual(answered)

    await say('Go on for ever')
    await page.getByRole('log').getByText('Endless').waitFor()
    await button('Stop').click()
    const stopped = [...answered, 'user sent', 'bot stopped']
    await expect.poll(outcomes, patiently).toEqual(stopped)
    await desktop.reload()
    await expect.poll(outcomes, patiently).toEqual(stopped)
    expect(desktop.model.calls).toHaveLength(7)

    desktop.removePlugin()
    await page.getByRole('tab', { name: 'Bots' }).waitFor({ state: 'detached' })
    expect(await page.locator('.mu-root, [data-tree-tab*=muster]').count()).toBe(0)
    expect(
      await page.evaluate(() =>
        [...document.querySelectorAll('style')].some((it) => it.textContent.includes('.mu-root')),
      ),
    ).toBe(false)
    expect(desktop.errors).toEqual([])
  })

  it('runs a room across two gateways, and goes on when one drops out mid-turn', async () => {
    const writing = gate()
    const answer = (place: string) => (call) => ({
      text: questionsIn(call).length > 0 ? `${call.profile} of ${place} ` : '(pass)',
      hold: call.prompt.includes('slowly') ? writing.opened : undefined,
    })
    const uiMeta = { 'hermes-bots': { group: 'Launch' } }
    const profiles = [{ name: 'default', uiMeta }]
    const { desktop, page, button, row, outcomes, say } = await windowWith({
      plugin: { file: 'plugin.js' },
      profiles,
      script: answer('here'),
      remotes: [
        { id: 'lab', label: 'Lab box', profiles: [...profiles, { name: 'rex', uiMeta }], script: answer('the lab') },
      ],
    })
    await page.getByRole('tab', { name: 'Bots' }).click()
    await row('lab/rex').getByText('Lab box').waitFor()
    await button('Open chat').click()
    await say('Who is there?')
    const replies = () => page.locator('[data-outcome=replied] .mu-md').allInnerTexts()
    await expect.poll(replies, patiently).toEqual(['default of here', 'default of the lab', 'rex of the lab'])
    await button('Stop').waitFor({ state: 'detached' })

    await say('@hermes-lab-box answer slowly')
    await page.locator('[data-outcome=working]').getByText('default of the lab').waitFor()
    await desktop.remotes.lab!.setNetwork('offline')
    writing.open()
    await page.waitForTimeout(3000)
    await desktop.remotes.lab!.setNetwork('online')
    await expect.poll(async () => (await outcomes()).slice(-2), patiently).toEqual(['user sent', 'default replied'])
    expect(desktop.remotes.lab!.hermes.model.calls.filter((call) => call.prompt.includes('slowly'))).toHaveLength(1)

    await desktop.runCommand('Muster: Diagnostics')
    await expect
      .poll(async () => (await page.getByLabel('Report').inputValue()).match(/Hermes: 0\.\d+\.\d+/g), patiently)
      .toHaveLength(2)
  })
})
