import { setTimeout as sleep } from 'node:timers/promises'
import type { Desktop } from '../desktop/desktop'
import type { Script } from '../script'
import { type Contender, inDesktop, lastKeyAt, showRoster } from './contenders'
import { botNames, PREVIEW } from './home'
import { MODEL_DELAYS_MS, mean } from './statistics'

const [SENDER, ...TEAMMATES] = botNames(3)

/** The sender's model takes as long with both plugins. Where it is told to run a command, it does at the first try. */
const scriptFor =
  (delayMs: number): Script =>
  ({ profile, prompt, toolResults }) => {
    const command = /`(hermes -p .*?)`/.exec(prompt)?.[1]?.replace('<your composed message>', 'have a look')
    if (profile !== SENDER || !prompt.startsWith('@') || toolResults.length > 0) return 'Noted.'
    if (!command) return { delayMs, text: 'Asked.' }
    return { delayMs, tool: { name: 'terminal', args: { command, background: true } } }
  }

/** `addBots` gives every bot's chat the same id, and Desktop drops a message once two such chats are loaded. */
export async function addChattyBots({ hermes, model, reload }: Desktop, names: string[]) {
  model.script = () => PREVIEW
  const socket = await hermes.connect()
  for (const name of names) {
    hermes.addProfile({ name, skills: true, description: 'Helps out.' })
    const created = await socket.request('session.create', { profile: name, hidden: true })
    const session = { session_id: created.session_id }
    await socket.request('session.title', { ...session, title: 'Bot Chat' })
    const answered = socket.next('message.complete', created.session_id)
    await socket.request('prompt.submit', { ...session, text: 'Hello' })
    await answered
    await socket.request('session.close', session)
    const block = { title: name.replace('bot', 'Bot '), chat: created.stored_session_id }
    await socket.request('profiles.configure', { name, ui_meta: { 'hermes-bots': block } })
  }
  await reload()
}

/** Enter would steer a turn that is still running, and a teammate that is still busy would be waited for. */
async function untilQuiet({ calls }: Desktop['model']) {
  while (calls.some(({ endedAt }) => !endedAt || Date.now() - endedAt < 4000)) await sleep(100)
}

/** Each teammate is asked twice: first with its backend not yet started, then again. */
export function measureHandoff(contender: Contender) {
  return inDesktop(contender.options, async (desktop) => {
    const { page, model } = desktop
    await addChattyBots(desktop, botNames(3))
    model.script = scriptFor(0)
    await showRoster(page)
    await page.locator('button:visible', { hasText: 'Bot 101' }).first().click()
    await page.locator('[data-slot*=thread]').getByText(PREVIEW).first().waitFor()
    const box = page.locator('[contenteditable=true]:visible').last()
    await box.pressSequentially('Good morning')
    await box.press('Enter')
    await page.locator('[data-slot*=thread]').getByText('Noted.').waitFor()
    await untilQuiet(model)

    const times = []
    for (const [at, delayMs] of MODEL_DELAYS_MS.entries()) {
      const teammate = TEAMMATES[Math.floor(at / 2)]
      model.script = scriptFor(delayMs)
      const before = model.calls.length
      // Sixty words a minute.
      await box.pressSequentially(`@${teammate} have a look at this`, { delay: 200 })
      await box.press('Enter')
      const sentAt = await lastKeyAt(page)
      const call = () => model.calls.slice(before).find(({ profile }) => profile === teammate)
      for (let waited = 0; !call(); waited += 100) {
        if (waited > 60_000) throw new Error(`${contender.name} never reached ${teammate}`)
        await sleep(100)
      }
      times.push(call()!.arrivedAt - sentAt)
      await untilQuiet(model)
    }
    return { handoff: mean(times), 'handoff-cold': mean(times.filter((_, at) => at % 2 === 0)) }
  })
}
