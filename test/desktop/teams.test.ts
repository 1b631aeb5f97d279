import { readFile } from 'node:fs/promises'
import { expect, it, onTestFinished } from 'vitest'
import { bundle } from '../../build.mjs'
import { gate, messagesIn } from '../harness/room'
import { describeDesktop } from '../live/suite'
import type { Script } from '../script'
import { type Desktop, startDesktop } from './desktop'

async function emptyHome(script?: Script, skills = false) {
  const desktop = await startDesktop({
    plugin: { text: (await bundle()).source },
    script,
    profiles: [{ name: 'default', skills }],
  })
  onTestFinished(() => desktop.close())
  await desktop.page.getByRole('tab', { name: 'Bots' }).click()
  return desktop
}

const press = ({ page }: Desktop, name: string | RegExp) =>
  page.getByRole('button', { name, exact: true }).last().click()

async function choose(desktop: Desktop, menu: string, ...path: string[]) {
  await press(desktop, menu)
  for (const name of path) await desktop.page.getByRole('menuitem', { name }).click()
}

async function shoot(desktop: Desktop, name: string, mode: 'light' | 'dark' = 'light') {
  await desktop.setTheme(mode)
  await desktop.screenshot(`.output/shots/teams-${name}.png`)
}

async function exportTeam(desktop: Desktop) {
  await choose(desktop, 'Room menu', 'Export team…')
  const [download] = await Promise.all([desktop.page.waitForEvent('download'), press(desktop, 'Save file')])
  return readFile(await download.path(), 'utf8')
}

async function pick(desktop: Desktop, buffer: Buffer) {
  const chooser = desktop.page.waitForEvent('filechooser')
  await choose(desktop, 'Filter, order and more', 'Import a team file…')
  await (await chooser).setFiles({ name: 'team.json', mimeType: 'application/json', buffer })
}

describeDesktop('teams in the real renderer', () => {
  let file = ''

  it('creates a starter team, runs its workflow across a reload, and exports it', async () => {
    const held = gate()
    const desktop = await emptyHome(({ profile, prompt }) => {
      if (profile === 'atlas') return prompt.includes('Shorter') ? 'Try it for a quarter.' : 'A **long** brief.'
      return profile === 'vera' ? { text: 'The trials chose themselves.', hold: held.opened } : 'Most firms kept it.'
    })
    const { page, model } = desktop
    const row = page.getByRole('region', { name: 'Workflow' })
    await page.getByRole('button', { name: /^Research team/ }).waitFor()
    await shoot(desktop, 'welcome')
    await press(desktop, /^Research team/)
    await page.getByRole('dialog').getByText('Investigate → Brief').click()
    await shoot(desktop, 'preview')
    await press(desktop, 'Create and run')
    await row.getByText('Waiting for Sceptic.').waitFor({ timeout: 90_000 })
    await page.getByText('The trials chose').first().waitFor()
    await shoot(desktop, 'running')

    await desktop.reload()
    held.open()
    await desktop.runCommand('Muster: Open inbox')
    const item = page.getByRole('dialog').getByRole('article', { name: 'Research team' })
    await item.getByRole('textbox', { name: 'Send back' }).fill('Shorter, please.', { timeout: 60_000 })
    await shoot(desktop, 'inbox', 'dark')
    await item.getByRole('button', { name: 'Send back' }).click()
    await item.getByText('Try it for a quarter.').waitFor()
    await item.getByRole('button').first().click()
    await row.getByText('Brief waits for your sign-off.').waitFor()
    await shoot(desktop, 'sign-off', 'dark')
    await page.setViewportSize({ width: 700, height: 450 })
    await shoot(desktop, 'small')
    await row.getByRole('button', { name: 'Approve' }).click()
    await page.setViewportSize({ width: 1400, height: 900 })
    await row.getByText('Finished.').waitFor()

    expect(model.calls.map((call) => call.profile).sort()).toEqual(['atlas', 'atlas', 'scout', 'vera'])
    const brief = model.calls.find((call) => call.profile === 'atlas')!
    expect(messagesIn(brief).map(({ text }) => text)).toEqual(
      expect.arrayContaining(['Most firms kept it.', 'The trials chose themselves.']),
    )
    for (const call of model.calls) {
      expect(call.system.toLowerCase()).toContain(`you are ${call.profile}`)
      expect(call.tools).not.toContain('terminal')
    }

    await choose(desktop, 'Room menu', 'Workflows', 'Research brief', 'Edit…')
    await press(desktop, 'Add stage')
    const stage = page.getByRole('group', { name: 'Stage 3' })
    await stage.getByLabel('Stage name').fill('Résumé 摘要')
    await stage.getByLabel('Instruction').fill('Sum it up.')
    await press(desktop, 'Save')
    await page.getByText('Choose who works on stage 3.').waitFor()
    await shoot(desktop, 'editor')
    await stage.getByLabel('Researcher').check()
    await press(desktop, 'Save')
    await choose(desktop, 'Room menu', 'Workflows', 'Research brief', 'Schedule…')
    await page.getByRole('textbox', { name: 'When' }).fill('every Monday at 9am')
    await shoot(desktop, 'schedule')
    await press(desktop, 'Confirm schedule')

    file = await exportTeam(desktop)
    expect(JSON.parse(file).rooms[0].workflows[0].stages[2]).toEqual({
      name: 'Résumé 摘要',
      bots: ['scout'],
      instruction: 'Sum it up.',
    })

    await page.locator('[data-bot="local/vera"]').click({ button: 'right' })
    await page.getByRole('menuitem', { name: 'Save as template…' }).click()
    await press(desktop, 'Save')
    await page.getByText('You can pick it in New Agent').waitFor()
    await press(desktop, 'New Agent')
    await page.getByRole('dialog').getByLabel('Template').selectOption('Sceptic')
    expect(await page.getByRole('dialog').getByLabel('Name', { exact: true }).inputValue()).toBe('Vera')
  })

  it('imports it into a second home, as Notepad saves it, and gets the same team', async () => {
    const team = JSON.parse(file)
    team.bots[0].routines = [{ title: 'News', schedule: '0 9 * * 1', prompt: 'Read the news.', room: team.rooms[0].id }]
    team.bots[1].skills = { arxiv: false }
    team.bots[2].picture = 'data:image/gif;base64,R0lGODlhAQABAIAAAAAAAP///yH5BAEAAAAALAAAAAABAAEAAAIBRAA7'
    const desktop = await emptyHome(undefined, true)
    await pick(desktop, Buffer.from(file, 'latin1'))
    await desktop.page.getByText('Save it as UTF-8').first().waitFor()
    for (const saved of [Buffer.from(`\ufeff${file}`), Buffer.from(`\ufeff${file}`, 'utf16le').swap16()]) {
      await pick(desktop, saved)
      await desktop.page.getByText('Brief → Résumé 摘要').waitFor()
      await desktop.page.keyboard.press('Escape')
    }
    await pick(desktop, Buffer.from(`\ufeff${JSON.stringify(team, null, 2).replaceAll('\n', '\r\n')}`, 'utf16le'))
    await desktop.page.getByText('arrives paused').waitFor()
    await shoot(desktop, 'import', 'dark')
    await press(desktop, 'Create')
    await desktop.page.getByRole('button', { name: 'Run Research brief' }).waitFor({ timeout: 90_000 })
    team.bots[2].picture = expect.stringMatching(/^data:image\/webp/)
    expect(JSON.parse(await exportTeam(desktop))).toEqual(team)
    expect(JSON.parse(await desktop.hermes.read('profiles/scout/cron/jobs.json')).jobs).toMatchObject([
      { enabled: false },
    ])
    expect(desktop.model.calls).toEqual([])
  })
})
