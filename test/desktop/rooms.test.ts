import { readFile } from 'node:fs/promises'
import { afterAll, afterEach, beforeAll, expect, it } from 'vitest'
import { bundle } from '../../build.mjs'
import { gate, questionsIn } from '../harness/room'
import { describeDesktop } from '../live/suite'
import type { Script } from '../script'
import { type Desktop, startDesktop } from './desktop'

const PICTURE = 'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8BQDwAEhQGAhKmMIQAAAABJRU5ErkJggg=='
const DANGEROUS = { name: 'terminal', args: { command: 'rm -rf ./muster-test-folder-that-is-not-there' } }
const patiently = { timeout: 30_000 }

describeDesktop('a room in the real renderer', () => {
  let desktop: Desktop
  let held = gate()

  const script: Script = (call) => {
    const { profile, toolResults, images } = call
    if (call.prompt === 'clean up') return toolResults[0] ? 'Cleaned.' : { tool: DANGEROUS }
    const asked = questionsIn(call).at(-1)
    if (!asked) return '(pass)'
    if (asked.includes('slowly'))
      return { text: `Let me think, call ${desktop.model.calls.length} `, hold: held.opened }
    if (asked.includes('picture')) return `I see ${images} picture.`
    if (asked.includes('tidy')) {
      if (!toolResults[0]) return { tool: DANGEROUS }
      if (!toolResults[1])
        return { tool: { name: 'clarify', args: { question: 'Which day?', choices: ['Mon', 'Tue'] } } }
      return `Tidied. Is ${toolResults[1].includes('"Tue"') ? 'Tuesday' : 'nothing'} final, @user?\n\nMEDIA:/reports/q3.pdf`
    }
    if (profile === 'cy') return { error: { status: 401, message: 'The key was refused' } }
    return profile === 'ada' ? 'Two things:\n\n1. **Ship** on Tuesday\n2. Ask @bob to run `npm test`' : 'Done.'
  }

  const log = () => desktop.page.getByRole('log', { name: 'Messages' })
  const box = () => desktop.page.getByRole('textbox', { name: 'Message the room' })
  const button = (name: string) => desktop.page.getByRole('button', { name, exact: true })
  const turns = (author: string, outcome: string) => log().locator(`[data-author=${author}][data-outcome=${outcome}]`)
  const settled = () => button('Stop').waitFor({ state: 'detached' })
  const shoot = (name: string) => desktop.screenshot(`.output/shots/rooms-${name}.png`)
  async function say(text: string) {
    await box().fill(text)
    await box().press('Enter')
    await expect.poll(() => box().inputValue(), patiently).toBe('')
  }

  beforeAll(async () => {
    const uiMeta = { 'hermes-bots': { group: 'Launch' } }
    const profiles = ['ada', 'bob', 'cy'].map((name) => ({ name, uiMeta }))
    desktop = await startDesktop({ plugin: { text: (await bundle()).source }, profiles, script })
    desktop.page.setDefaultTimeout(20_000)
  })
  afterEach(async ({ task }) => void (task.result?.state === 'fail' && (await shoot(`failed-${task.id}`))))
  afterAll(() => desktop?.close())

  it('answers a question, and shows a provider error under its member', async () => {
    await desktop.page.getByRole('tab', { name: 'Bots' }).click()
    await button('Open chat').click()
    await box().waitFor()
    await desktop.page.keyboard.type('What next?')
    await desktop.page.keyboard.press('Enter')
    await turns('cy', 'failed').getByText('The key was refused').waitFor()
    await settled()
    expect(await turns('ada', 'replied').locator('.mu-mention').allTextContents()).toEqual(['@bob'])
    expect(await turns('bob', 'replied').count()).toBe(1)
    await shoot('light')
    await turns('cy', 'failed').getByRole('button', { name: 'Dismiss' }).click()
  })

  it('takes an approval, a question and a picture', async () => {
    await say('@bob tidy up')
    await button('Allow once').waitFor()
    await desktop.setTheme('dark')
    await shoot('approval')
    await button('Allow once').dblclick()
    await button('Tue').click()
    await log().getByText('Is Tuesday final').waitFor()
    await log().getByText('q3.pdf', { exact: true }).waitFor()

    const chooser = desktop.page.waitForEvent('filechooser')
    await button('Attach files').click()
    await (await chooser).setFiles({ name: 'dot.png', mimeType: 'image/png', buffer: Buffer.from(PICTURE, 'base64') })
    await button('Remove dot.png').waitFor()
    await say('@ada look at this picture')
    await log().getByText('I see 1 picture.').waitFor()
    await box().pressSequentially('thanks @')
    await shoot('dark')
  })

  it('stops a turn and starts no other', async () => {
    await say('answer slowly')
    await turns('ada', 'working').getByText('Let me think').waitFor()
    const calls = desktop.model.calls.length
    await button('Stop').click()
    await turns('ada', 'stopped').waitFor()
    await settled()
    expect(desktop.model.calls).toHaveLength(calls)
    held.open()
  })

  it('takes a quote, a reaction, a pasted and a dropped file, and steering', async () => {
    const done = turns('bob', 'replied').first()
    await done.getByRole('button', { name: 'React' }).click()
    await desktop.page.getByText('👍 Agree').click()
    await button('Remove the reaction 👍').waitFor()
    await done.getByRole('button', { name: 'Reply' }).click()
    await box().evaluate((field, base64) => {
      const [clipboardData, dataTransfer] = [new DataTransfer(), new DataTransfer()]
      const bytes = Uint8Array.from(atob(base64), (char) => char.charCodeAt(0))
      clipboardData.items.add(new File([bytes], 'pasted.png', { type: 'image/png' }))
      dataTransfer.items.add(new File(['a,b'], '-a $(x).csv'))
      field.dispatchEvent(new ClipboardEvent('paste', { clipboardData, bubbles: true, cancelable: true }))
      field.dispatchEvent(new DragEvent('drop', { dataTransfer, bubbles: true, cancelable: true }))
    }, PICTURE)
    for (const name of ['pasted.png', '-a $(x).csv']) await button(`Remove ${name}`).waitFor()
    await say('and this picture')
    await turns('bob', 'replied').getByText('I see').waitFor()
    expect(desktop.model.calls.at(-1)?.prompt).toMatch(/"replying_to":.*Done\..*a,b/s)

    held = gate()
    await say('@bob slowly now')
    await turns('bob', 'working').getByText('Let me think').waitFor()
    await button('Steer Bob').click()
    await say('no picture')
    await turns('bob', 'replied').getByText('I see 0 picture.').waitFor()
    held.open()
  })

  it('comes back after a reload mid-turn, with the draft and the reply', async () => {
    held = gate()
    await say('@bob slowly please')
    await turns('bob', 'working').getByText('Let me think').waitFor()
    await box().fill('half a thought')
    const calls = desktop.model.calls.length
    await desktop.reload()
    await turns('bob', 'working').waitFor()
    await expect.poll(() => box().inputValue()).toBe('half a thought')
    held.open()
    await turns('bob', 'replied').getByText('Let me think').waitFor()
    expect(desktop.model.calls).toHaveLength(calls)
  })

  it('keeps Escape and Ctrl+Enter from answering the approval of a chat', async () => {
    const { page, traffic } = desktop
    await page.getByRole('tab', { name: /new session/i }).click()
    await page.getByRole('textbox', { name: 'Message', exact: true }).fill('clean up')
    await page.keyboard.press('Enter')
    await page.getByRole('button', { name: /^Run/ }).first().waitFor()
    traffic.reset()
    await page.getByRole('tab', { name: 'Bots' }).click()
    await page.getByRole('textbox', { name: /^Search bots/ }).press('Escape')
    await desktop.runCommand('Muster: Go to room: Launch')
    await box().fill('@')
    await page.getByRole('listbox').waitFor()
    await box().press('Escape')
    await page.getByRole('listbox').waitFor({ state: 'detached' })
    await box().fill('@bob one more')
    await box().press('Control+Enter')
    await log().getByText('one more').waitFor()
    await settled()
    await log().getByText('one more').click()
    await page.keyboard.press('Escape')
    const answers = () => traffic.rpc.filter(({ method }) => /approval\.respond|interrupt/.test(method))
    expect(answers()).toEqual([])

    // The same key, outside Muster, is Desktop's.
    await page.evaluate(() => (document.activeElement as HTMLElement).blur())
    await page.keyboard.press('Escape')
    await expect.poll(answers, patiently).not.toEqual([])
  })

  it('keeps typing in the room, finds, exports and saves settings', async () => {
    const { page } = desktop
    await log().getByText('one more').click()
    await page.keyboard.type('typed on the log')
    expect(await box().inputValue()).toBe('typed on the log')
    await button('Find').press('Space')
    await page.getByRole('textbox', { name: 'Find in room' }).press('Escape')

    await desktop.runCommand('Muster: Find in room')
    await page.locator('.mu-room-find input:focus').pressSequentially('ship')
    await log().locator('[aria-current]').getByText('on Tuesday').waitFor()
    await shoot('find')
    await page.keyboard.press('Escape')

    const download = page.waitForEvent('download')
    await button('Room menu').click()
    await page.getByRole('menuitem', { name: 'Export as Markdown' }).click()
    expect(await readFile(await (await download).path(), 'utf8')).toContain('What next?')

    await button('Room settings').click()
    await page.getByLabel('Purpose').fill('Ship version two')
    await shoot('settings')
    await button('Save').click()
    await page.locator('.mu-room-head').getByText('Ship version two').waitFor()
    expect(desktop.errors).toEqual([])
  })

  it('ends a turn visibly when the gateway is killed under it', async () => {
    held = gate()
    await say('@ada slowly again')
    await turns('ada', 'working').getByText('Let me think').waitFor()
    const partial = `call ${desktop.model.calls.length}`
    await turns('ada', 'working').getByText(partial).waitFor()
    await desktop.hermes.backends.get('default')?.kill()
    held.open()
    await settled()
    await shoot('killed')
    // A gateway that restarts may take the turn up again. What had been streamed is never passed off as the reply.
    const last = log().locator('article').last()
    expect(['uncertain', 'replied']).toContain(await last.getAttribute('data-outcome'))
    expect(await last.textContent()).not.toContain(partial)
  })

  it('makes, renames, continues and deletes a room', async () => {
    const { page } = desktop
    await button('New room').click()
    for (const name of ['Ada', 'Bob']) await page.getByRole('checkbox', { name, exact: true }).check()
    await button('Create room').click()
    await page.getByText('This is the start of Ada and Bob').waitFor()
    await button('Room settings').click()
    await page.getByLabel('Name', { exact: true }).fill('Pair')
    await page.getByLabel('Bot messages').fill('1')
    const chooser = page.waitForEvent('filechooser')
    await page.getByText('Choose…').click()
    await (await chooser).setFiles({ name: 'dot.png', mimeType: 'image/png', buffer: Buffer.from(PICTURE, 'base64') })
    await button('Remove picture').waitFor()
    await button('Save').click()
    await page.getByRole('tab', { name: /Pair/i }).waitFor()
    await page.locator('.mu-room-head img[src^="data:image/webp"]').waitFor()

    await say('Next?')
    await button('Continue').click()
    await turns('bob', 'replied').waitFor()
    await button('Room menu').click()
    await page.getByRole('menuitem', { name: 'Delete room…' }).click()
    await button('Delete').click()
    await page.getByRole('tab', { name: /Pair/i }).waitFor({ state: 'detached' })
  })
})
