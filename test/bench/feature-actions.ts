import { setTimeout as sleep } from 'node:timers/promises'
import type { Desktop } from '../desktop/desktop'
import { type Contender, DIALOG, inDesktop, ROOM, shown, showRoster, timeClick } from './contenders'
import { addBots, addRoutines, PREVIEW } from './home'
import { seedActivity, seedMuster, seedPeer } from './seeds'

const numbered = <T>(count: number, make: (number: number) => T) =>
  Array.from({ length: count }, (_, at) => make(at + 1))

function teamFile(size: number) {
  const bots = numbered(size, (n) => ({ id: `guest${n}`, name: `Guest ${n}`, soul: `You are guest ${n}.` }))
  const rooms = [{ id: 'guests', name: 'Guests', members: bots.slice(0, 24).map(({ id }) => id) }]
  const buffer = Buffer.from(JSON.stringify({ muster: 'team', format: 1, name: 'Guests', bots, rooms }))
  return { name: 'team.json', mimeType: 'application/json', buffer }
}

async function seed(desktop: Desktop, scale: number) {
  const { page, reload } = desktop
  await addBots(desktop, 30, Math.min(3 * scale, 24))
  await seedMuster(page, 1000 * scale)
  await seedPeer(
    page,
    96,
    numbered(scale, (n) => `Old ${n}`),
  )
  await seedActivity(page, 30 * scale)
  await addRoutines(desktop, 'bot101', 5 * scale)
  await reload()
  await showRoster(page)
  await page.getByText(PREVIEW).first().waitFor()
}

async function timeActions({ page }: Desktop, scale: number) {
  const button = (name: string) => page.getByRole('button', { name, exact: true }).last()
  const entry = (name: string) => page.getByRole('menuitem', { name, exact: true })
  const inMenu = async (menu: string, name: string) => {
    await sleep(2000)
    await button(menu).click()
    return entry(name)
  }
  const inPaneMenu = (name: string) => inMenu('Filter, order and more', name)
  const inBotMenu = async (name: string) => {
    await page.getByLabel('Search bots and rooms').fill('Bot 101')
    await page.locator('[data-bot="local/bot101"]').hover()
    return inMenu('Actions for Bot 101', name)
  }
  const times: Record<string, number> = {}

  times['open-inbox'] = await timeClick(await inPaneMenu('Inbox'), DIALOG)
  await page.keyboard.press('Escape')
  const counted = `/ tokens$/.test(document.querySelector('.mu-usage h2')?.textContent)`
  times['open-usage'] = await timeClick(await inPaneMenu('Usage'), counted)

  await (await inPaneMenu('Import rooms from Bot Mode…')).click()
  times['import-rooms'] = await timeClick(button('Import'), `!${DIALOG}`)

  await page.getByLabel('Search bots and rooms').fill(ROOM)
  await button('Open chat').click()
  // The gateway is busy loading the members' sessions.
  await sleep(10_000)
  await page.evaluate(
    `{ const make = URL.createObjectURL; URL.createObjectURL = (blob) => (probe.saved = make(blob)) }`,
  )
  times['export-room'] = await timeClick(await inMenu('Room menu', 'Export as Markdown'), 'probe.saved')
  const ready = `document.querySelector('.mu-dialog .mu-button[type=submit]:enabled')`
  times['export-team'] = await timeClick(await inMenu('Room menu', 'Export team…'), ready)
  await page.keyboard.press('Escape')

  times['open-routines'] = await timeClick(await inBotMenu('Routines'), shown('Chore 1'))
  await (await inBotMenu('New routine…')).click()
  await page.getByLabel('What and when').fill('Water the plants every year on May 3 at 9am')
  await sleep(2000)
  times['create-routine'] = await timeClick(button('Create'), `!${DIALOG}`)
  await (await inBotMenu('Save as template…')).click()
  times['save-template'] = await timeClick(button('Save'), `!${DIALOG}`)

  const chooser = page.waitForEvent('filechooser')
  await (await inPaneMenu('Import a team file…')).click()
  await (await chooser).setFiles(teamFile(3 * scale))
  await page.waitForFunction(ready)
  times['import-team'] = await timeClick(button('Create'), `!${DIALOG}`)
  return times
}

/** Timed in Muster alone, with `scale` times the usual amount of everything. */
export const measureFeatureActions = (scale: number) => async (contender: Contender) => {
  if (contender.name === 'peer') return {}
  return inDesktop({ ...contender.options, profiles: [{ name: 'default', skills: true }] }, async (desktop) => {
    await seed(desktop, scale)
    return timeActions(desktop, scale)
  })
}
