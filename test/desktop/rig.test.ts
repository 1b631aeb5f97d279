import { afterAll, beforeAll, expect, it } from 'vitest'
import { describeDesktop } from '../live/suite'
import { type Desktop, startDesktop } from './desktop'

const probe = (label: string) => `
import * as sdk from '@hermes/plugin-sdk'
export default {
  id: 'probe',
  name: 'Probe',
  register(ctx) {
    window.host = sdk.host
    ctx.register({ id: 'status', area: 'statusBar.right', render: () => '${label}' })
    ctx.register({
      id: 'copy',
      area: 'palette',
      data: { id: 'probe.copy', label: 'Copy the probe', run: () => navigator.clipboard.writeText('${label}') },
    })
  },
}`
const patiently = { timeout: 30_000 }

describeDesktop('the desktop rig', () => {
  let desktop: Desktop

  beforeAll(async () => {
    desktop = await startDesktop({
      plugin: { text: probe('First probe') },
      profiles: ['ada'],
      remotes: [{ id: 'lab', label: 'Lab box', profiles: ['rex'] }],
      script: ({ profile, prompt }) => `${profile} heard ${prompt}`,
    })
  })
  afterAll(() => desktop?.close())

  it('loads a plugin and runs its palette command', async () => {
    await desktop.page.getByText('First probe').waitFor()
    await desktop.runCommand('Copy the probe')
    await expect.poll(() => desktop.shell.clipboard, patiently).toBe('First probe')
    expect(await desktop.page.getByRole('tab', { name: 'Bots' }).count()).toBe(0)
  })

  it('chats with the scripted model and meters the traffic', async () => {
    const { page, traffic } = desktop
    traffic.reset()
    await page.getByRole('textbox', { name: 'Message' }).fill('a bell')
    await page.keyboard.press('Enter')
    await page.getByText('default heard a bell').first().waitFor()

    const submits = traffic.rpc.filter(({ method }) => method === 'prompt.submit')
    expect(submits).toMatchObject([{ params: { text: 'a bell' } }])
    expect(submits[0].received).toBeGreaterThan(0)
    expect(traffic.events.map(({ type }) => type)).toContain('message.delta')
    expect(desktop.errors).toEqual([])
  })

  it('starts a backend on demand, and stops it before its profile is deleted', async () => {
    expect(desktop.startedBackends).toEqual(['default'])
    await desktop.page.evaluate(() => hermesDesktop.getConnection('ada'))
    expect(desktop.startedBackends).toEqual(['default', 'ada'])

    await desktop.page.evaluate(() => host.deleteProfile('ada'))
    expect(desktop.hermes.backends.get('ada')?.running).toBe(false)
    expect(desktop.hermes.exists('profiles/ada')).toBe(false)
  })

  it('reaches a remote gateway until it goes offline', async () => {
    const roster = () => desktop.page.evaluate(() => hermesDesktop.getAgentRoster())
    const route = { connectionId: 'lab', mode: 'remote', profile: 'rex', targetProfile: 'rex' }
    const { profiles } = await desktop.page.evaluate((to) => host.requestProfile(to, 'profiles.list', {}), route)
    expect(profiles.map(({ name }) => name)).toEqual(['default', 'rex'])
    expect((await roster()).agents.map(({ handle }) => handle)).toEqual([
      'default-this-device',
      'default-lab-box',
      'rex',
    ])

    desktop.remotes.lab.setNetwork('offline')
    expect((await roster()).sources).toMatchObject([{ reachable: true }, { reachable: false }])
    desktop.remotes.lab.setNetwork('online')
    expect((await roster()).sources).toMatchObject([{ reachable: true }, { reachable: true }])
  })

  it('shares storage with a second window', async () => {
    await desktop.setTheme('dark')
    const { page } = await desktop.openWindow()
    expect(await page.locator('html').getAttribute('data-hermes-mode')).toBe('dark')
    await page.close()
    await desktop.reload()
  })

  it('reloads a saved plugin, cuts one over 512 KiB, and unloads a removed one', async () => {
    const { page, hermes } = desktop
    hermes.write('desktop-plugins/muster/plugin.js', probe('Second probe'))
    await page.getByText('Second probe').waitFor()

    hermes.write('desktop-plugins/muster/plugin.js', `/*${' '.repeat(512 * 1024)}*/${probe('Third probe')}`)
    await expect.poll(() => desktop.errors.join(), patiently).toContain('SyntaxError')

    desktop.removePlugin()
    await page.getByText('Second probe').waitFor({ state: 'detached' })
  })
})
