import { setTimeout as sleep } from 'node:timers/promises'
import type { Script } from '../script'
import { type Contender, inDesktop, lastKeyAt, showRoster } from './contenders'
import { addBots, botNames, PREVIEW } from './home'
import { MODEL_DELAYS_MS, mean } from './statistics'

const [SENDER, ...TEAMMATES] = botNames(3)

/** Bot Mode has the sender's model run a command; this one does as it is told, at the first try. */
const scriptFor =
  (delayMs: number): Script =>
  ({ profile, prompt, toolResults }) => {
    const command = /`(hermes -p .*?)`/.exec(prompt)?.[1]?.replace('<your composed message>', 'have a look')
    if (profile !== SENDER || !command || toolResults.length > 0) return 'Noted.'
    return { delayMs, tool: { name: 'terminal', args: { command, background: true } } }
  }

/** Each teammate is asked twice: first with its backend not yet started, then again. */
export function measureHandoff(contender: Contender) {
  return inDesktop(contender.options, async (desktop) => {
    const { page, model } = desktop
    await addBots(desktop, 10)
    await showRoster(page)
    await page.locator('button:visible', { hasText: 'Bot 101' }).first().click()
    await page.locator('[data-slot*=thread]').getByText(PREVIEW).first().waitFor()
    const box = page.locator('[contenteditable=true]:visible').last()
    await box.pressSequentially('Good morning')
    await box.press('Enter')
    await sleep(8000)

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
      await sleep(6000)
    }
    return { handoff: mean(times), 'handoff-cold': mean(times.filter((_, at) => at % 2 === 0)) }
  })
}
