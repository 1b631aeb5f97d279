import { afterAll, beforeAll, describe, expect, it } from 'vitest'
import { bundle } from '../../build.mjs'
import { gate } from '../harness/room'
import { describeDesktop } from '../live/suite'
import type { Script } from '../script'
import { type Desktop, startDesktop } from './desktop'

const patiently = { timeout: 40_000 }
const LINES = ['@bob say "hi" and \'bye\' to $(touch hit) & $HOME', 'second line 🎉']
const BY_CLI = `cat > note.txt <<'END'
Message from 🤖 ada (@ada): Is "$(date)" a bug?
END
hermes -p cy chat --in ~ -c "Bot Chat" --create-if-missing -Q --query-file "$PWD/note.txt"`

const script: Script = ({ profile, prompt, toolResults }) => {
  if (profile !== 'ada') return `${profile} finds it sound`
  if (prompt.startsWith('Reply from')) return 'Bob has no objection'
  if (prompt !== 'Ask Cy') return 'Noted'
  if (toolResults.length === 0) return { tool: { name: 'terminal', args: { command: BY_CLI } } }
  return toolResults[0]!.includes('cy finds it sound') ? 'Cy agrees' : `No answer: ${toolResults}`
}

describeDesktop('hand-offs', () => {
  describe.each([false, true])('with Bot Mode on: %s', (botMode) => {
    let desktop: Desktop
    const callsOf = (profile: string) => desktop.model.calls.filter((call) => call.profile === profile)
    const row = (name: string) => desktop.page.locator(`li[data-bot="local/${name}"] .mu-bot-row`)
    const box = () => desktop.page.getByRole('textbox', { name: 'Message' })
    const inChat = (text: string) => desktop.page.getByRole('paragraph').filter({ hasText: text })

    beforeAll(async () => {
      const profiles = ['ada', 'bob', 'cy']
      desktop = await startDesktop({ plugin: { text: (await bundle()).source }, profiles, script, botMode })
      await desktop.page.getByRole('tab', { name: botMode ? 'Muster' : 'Bots' }).click()
      await row('ada').click()
      await desktop.page.waitForURL(/\d{8}_\d{6}/)
    })
    afterAll(() => desktop?.close())

    it('delivers a mention word for word, and brings the answer back once', async () => {
      const { page } = desktop
      await box().fill(LINES[0]!)
      await box().press('Shift+Enter')
      await page.keyboard.insertText(LINES[1]!)
      await box().press('Enter')
      await inChat('Bob has no objection').waitFor(patiently)
      await page.getByRole('list', { name: 'Hand-offs' }).getByText('Answered').waitFor()
      const bubbles = () => page.locator('[data-slot=aui_user-message-text]').allInnerTexts()
      expect((await bubbles())[0]).toBe(LINES.join('\n'))
      await desktop.reload()
      await page.getByText('Reply from 🤖 Bob (@bob): bob finds it sound').waitFor(patiently)
      expect(await bubbles()).toEqual([LINES.join('\n'), 'Reply from 🤖 Bob (@bob): bob finds it sound'])
      expect(callsOf('ada')[0]!.prompt).toContain('already given this message to @bob')

      const shown = (profile: string) => callsOf(profile).map(({ prompt }) => prompt.split('\n\n--- Attached')[0])
      expect(shown('bob')).toEqual([`Message from 🤖 Ada (@ada): ${LINES.join('\n')}`])
      expect(shown('ada')).toEqual([LINES.join('\n'), 'Reply from 🤖 Bob (@bob): bob finds it sound'])
    })

    if (botMode) return
    it('shows in Agents talking what a bot sent through the CLI', async () => {
      const { page } = desktop
      await box().fill('Ask Cy')
      await box().press('Enter')
      await inChat('Cy agrees').waitFor(patiently)
      expect(callsOf('ada').at(-1)!.system).toContain('## Messaging other agents')

      await row('ada').click({ button: 'right' })
      await page.getByRole('menuitem', { name: 'Agents talking' }).click()
      const exchange = page.getByRole('article').filter({ hasText: 'Ada asked Cy' })
      expect(await exchange.innerText()).toMatch(/Is "\$\(date\)" a bug\?.*cy finds it sound/s)
      await exchange.getByRole('button', { name: 'Open chat: Cy' }).click()
      await page.getByText('Message from ada').waitFor(patiently)
    })

    it('cancels and retries, and answers once though the window reloads in mid-turn', async () => {
      const { page, model } = desktop
      const { opened, open } = gate()
      model.script = (call) => (call.profile === 'bob' ? { text: 'Nearly there', hold: opened } : script(call))
      const card = page.getByRole('list', { name: 'Hand-offs' })
      const before = { ada: callsOf('ada').length, bob: callsOf('bob').length }
      await row('ada').click()
      await inChat('Cy agrees').waitFor(patiently)
      await box().fill('@bob take your time')
      await box().press('Enter')
      await card.getByText('Nearly there').waitFor(patiently)
      await card.getByRole('button', { name: 'Cancel: Bob' }).click()
      await card.getByRole('button', { name: 'Retry: Bob' }).click()
      await card.getByText('Nearly there').waitFor(patiently)
      await desktop.reload()
      open()
      await card.getByRole('button', { name: 'Dismiss: Bob' }).waitFor(patiently)
      expect(await card.innerText()).toContain('Answered')
      expect(callsOf('bob')).toHaveLength(before.bob + 2)
      expect(callsOf('ada')).toHaveLength(before.ada + 2)
    })

    it('restores each SOUL.md when Teamwork is switched off', async () => {
      const { page, hermes } = desktop
      const souls = { ada: 'Be kind.', bob: 'Be brief.\r\nBe right.\r\n\r\n' }
      const read = () => Object.keys(souls).map((name) => hermes.read(`profiles/${name}/SOUL.md`))
      for (const [name, soul] of Object.entries(souls)) hermes.write(`profiles/${name}/SOUL.md`, soul)
      await desktop.runCommand('Muster: Teamwork…')
      const choice = page.getByRole('checkbox', { name: /who its teammates are/ })
      await choice.click()
      await expect.poll(() => read().every((soul) => soul.includes('- @cy')), patiently).toBe(true)
      await choice.click()
      await expect.poll(read, patiently).toEqual(Object.values(souls))
    })
  })
})
