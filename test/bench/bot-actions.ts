import { setTimeout as sleep } from 'node:timers/promises'
import type { Desktop } from '../desktop/desktop'
import { type Contender, DIALOG, inDesktop, shown, showRoster, timeClick } from './contenders'
import { addBots, PREVIEW } from './home'
import { medianOf } from './statistics'

const RUNS = 3
/** Long enough for a backend that the last action started to be up. */
const REST_MS = 6000

async function timeActions(contender: Contender, { page }: Desktop) {
  const dialog = page.getByRole('dialog')
  const listed = (title: string) => `!${DIALOG} && ${shown(title)}`
  const openMenu = (title: string) => contender.row(page, title).click({ button: 'right' })

  return medianOf(RUNS, async (run) => {
    const times: Record<string, number> = {}
    const [made, renamed] = [`Fresh${run}`, `Renamed${run}`]
    await sleep(REST_MS)
    await page.getByRole('tab', { name: 'Sessions' }).click()
    await sleep(2000)
    times['open-pane'] = await timeClick(page.getByRole('tab', { name: 'Bots' }), shown(PREVIEW))

    await sleep(2000)
    times['new-bot-dialog'] = await timeClick(await contender.newBotButton(page), DIALOG)
    await dialog.getByRole('textbox').first().fill(made)
    await sleep(2000)
    times['create-bot'] = await timeClick(dialog.getByRole('button', { name: /^Create/ }), listed(made))

    await sleep(REST_MS)
    await openMenu(made)
    times['edit-dialog'] = await timeClick(page.getByRole('menuitem', { name: 'Edit Profile' }), DIALOG)
    await contender.titleBox(dialog).fill(renamed)
    await sleep(2000)
    times['save-bot'] = await timeClick(dialog.getByRole('button', { name: 'Save' }), listed(renamed))

    await sleep(REST_MS)
    await openMenu(renamed)
    // Bot Mode does not ask for a name, and gives this one.
    const copy = `${renamed} (copy)`
    const duplicate = await contender.duplicateButton(page, copy)
    await sleep(2000)
    times['duplicate-bot'] = await timeClick(duplicate, listed(copy))
    return times
  })
}

/** What is done to one bot, in a roster of `scale` times thirty. */
export const measureBotActions = (scale: number) => (contender: Contender) =>
  inDesktop({ ...contender.options, profiles: [{ name: 'default', skills: true }] }, async (desktop) => {
    await addBots(desktop, 30 * scale)
    await showRoster(desktop.page)
    await desktop.page.getByText(PREVIEW).first().waitFor()
    return timeActions(contender, desktop)
  })
