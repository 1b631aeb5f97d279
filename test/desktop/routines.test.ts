import { afterAll, beforeAll, expect, it } from 'vitest'
import { bundle } from '../../build.mjs'
import { describeDesktop } from '../live/suite'
import { UNSAFE_PROMPT } from '../routines/jobs'
import { type Desktop, startDesktop } from './desktop'

const patiently = { timeout: 60_000 }
const SLOW = Boolean(process.env.MUSTER_SLOW_TESTS)
const TAIL = 'and end with the word kumquat'

describeDesktop('routines', () => {
  let desktop: Desktop
  let broken = false
  const pane = () => desktop.page.getByRole('region', { name: 'Routines' })
  const dialog = () => desktop.page.getByRole('dialog')
  const jobs = (bot: string) => JSON.parse(desktop.hermes.read(`profiles/${bot}/cron/jobs.json`)).jobs
  const calls = (bot: string) => desktop.model.calls.filter(({ profile }) => profile === bot)

  async function fillIn(bot: string, sentence: string, machine = 'local') {
    await desktop.page.locator(`[data-bot="${machine}/${bot}"] button`).first().click({ button: 'right' })
    await desktop.page.getByRole('menuitem', { name: 'New routine…' }).click()
    await dialog().getByLabel('What and when').fill(sentence)
  }

  async function submit(label: string) {
    await dialog().getByRole('button', { name: label }).click()
    await dialog().waitFor({ state: 'detached' })
  }

  beforeAll(async () => {
    desktop = await startDesktop({
      plugin: { text: (await bundle()).source },
      botMode: false,
      profiles: [
        { name: 'ada', apiKey: 'key-of-ada', config: { timezone: 'America/Sao_Paulo' } },
        ...['bob', 'cy'].map((name) => ({ name, uiMeta: { 'hermes-bots': { group: 'Launch' } } })),
      ],
      remotes: [{ id: 'lab', label: 'Lab', profiles: ['rex'] }],
      script: ({ profile }) => {
        if (broken) return { error: { status: 401, message: 'The key was revoked' } }
        return profile === 'cy'
          ? { text: [...Array(72).fill('.'), 'Done at last'], chunkMs: 10_000 }
          : 'Three new letters'
      },
    })
    await desktop.page.getByRole('tab', { name: 'Bots' }).click()
  })
  afterAll(() => desktop?.close())

  it('fires on time and once for a bot that was never opened, with two windows', async () => {
    await desktop.openWindow()
    await desktop.page.bringToFront()
    await fillIn('ada', `Read my mail, ${'very '.repeat(20)}carefully, ${TAIL}`)
    const due = Math.ceil(Date.now() / 1000) * 1000 + 15_000
    await dialog().getByLabel('When', { exact: true }).fill(new Date(due).toISOString())
    await dialog().getByLabel('Name').fill('Mail')
    await submit('Create')
    expect(desktop.startedBackends).toEqual(['default'])

    await pane().getByText('Three new letters').waitFor({ timeout: 120_000 })
    expect(calls('ada')).toMatchObject([{ apiKey: 'key-of-ada' }])
    expect(calls('ada')[0].arrivedAt - due).toBeLessThan(90_000)
    expect(desktop.startedBackends).toEqual(['default', 'ada'])
    expect((await desktop.hermes.cli('-p', 'ada', 'cron', 'list', '--all')).stdout).toContain('[bot:ada] Mail')
    await pane().getByText('Finished').waitFor()
  })

  it('keeps the job and its whole prompt through an edit, and counts in the zone of the bot', async () => {
    const [{ id }] = jobs('ada')
    await pane().getByRole('button', { name: /Mail/ }).click()
    await pane().getByRole('button', { name: 'Edit', exact: true }).click()
    await dialog().getByLabel('When', { exact: true }).fill('every year on march 3 at 8am')
    await dialog().getByText('America/Sao Paulo time').waitFor()
    await submit('Save')
    expect(jobs('ada')).toMatchObject([
      { id, prompt: expect.stringContaining(TAIL), schedule: { expr: '0 8 3 3 *' }, repeat: { times: null } },
    ])
    await pane()
      .getByText(/08:00 America\/Sao Paulo · .* your time/)
      .waitFor()
  })

  it('runs now as its own bot, and shows a provider failure with its cause', async () => {
    await pane().getByRole('button', { name: 'Run now' }).click()
    await expect.poll(() => pane().getByText('Done', { exact: true }).count(), patiently).toBe(2)
    expect(calls('ada')[1].apiKey).toBe('key-of-ada')

    broken = true
    await pane().getByRole('button', { name: 'Run now' }).click()
    await pane().getByText('Failing').waitFor(patiently)
    await pane().getByText('The key was revoked').first().waitFor()
    await desktop.page.getByRole('button', { name: 'Failed routine: Mail' }).waitFor()
    broken = false
  })

  it('opens the conversation of a run', async () => {
    await pane().getByRole('list', { name: 'Runs' }).getByRole('button').last().click()
    await desktop.page.getByRole('paragraph').filter({ hasText: 'Three new letters' }).first().waitFor()
    expect(desktop.errors).toEqual([])
  })

  it('asks before waking a job made elsewhere, pauses the unsafe form, and reports into a room', async () => {
    const { hermes, page } = desktop
    const soon = new Date(Date.now() + 5000).toISOString()
    await hermes.cli('-p', 'bob', 'cron', 'create', '--name=Old chore', soon, 'Old faithful')
    await hermes.cli('-p', 'bob', 'cron', 'create', '--name=[bot:bob] Early', 'every 1m', UNSAFE_PROMPT)
    await page.locator('[data-bot="local/bob"] button').first().click({ button: 'right' })
    await page.getByRole('menuitem', { name: 'Routines', exact: true }).click()
    await pane()
      .getByRole('button', { name: /Old chore/ })
      .click()
    await pane().getByRole('button', { name: 'Edit', exact: true }).click()
    await dialog().getByLabel('Report into').selectOption({ label: 'Launch' })
    await submit('Save')
    await pane().getByText(/^Due:/).waitFor()
    expect(desktop.startedBackends).not.toContain('bob')

    await pane().getByRole('button', { name: 'Wake them' }).click()
    await pane().getByText('Finished').waitFor(patiently)
    expect(calls('bob')).toMatchObject([{ prompt: expect.stringContaining('Old faithful') }])
    expect(jobs('bob')[1]).toMatchObject({ state: 'paused', last_run_at: null })
    await desktop.runCommand('Muster: Go to room: Launch')
    await page.getByRole('log', { name: 'Messages' }).getByText('Three new letters').waitFor()
  })

  it('runs a routine on a remote gateway, and passes dashes and shell syntax as text', async () => {
    const { hermes } = desktop.remotes.lab
    const task = '--profile=ada -p bob $(touch x) `id` "; <b>'
    await fillIn('rex', task, 'lab')
    await dialog()
      .getByLabel('When', { exact: true })
      .fill(new Date(Date.now() + 8000).toISOString())
    await dialog().getByLabel('Name').fill('--help')
    await submit('Create')
    await pane().getByText('Finished').waitFor(patiently)
    expect(JSON.parse(hermes.read('profiles/rex/cron/jobs.json')).jobs).toMatchObject([
      { name: '[bot:rex] --help', prompt: task, last_status: 'ok' },
    ])
    expect(hermes.model.calls).toMatchObject([{ profile: 'rex', prompt: expect.stringContaining(task) }])
  })

  if (!SLOW) process.stderr.write('Skipped "a routine that takes twelve minutes": MUSTER_SLOW_TESTS is not set.\n')
  it.runIf(SLOW)('finishes a routine that takes twelve minutes', { timeout: 20 * 60_000 }, async () => {
    await fillIn('cy', 'Think hard in 1 minute')
    await submit('Create')
    await pane().getByText('Running', { exact: true }).waitFor({ timeout: 180_000 })
    await pane()
      .getByText('Done at last')
      .waitFor({ timeout: 15 * 60_000 })
    expect(calls('cy')).toHaveLength(1)
    expect(jobs('cy')).toMatchObject([{ last_status: 'ok' }])
  })
})
