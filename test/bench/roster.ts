import { setTimeout as sleep } from 'node:timers/promises'
import type { Desktop } from '../desktop/desktop'
import { type Contender, inDesktop, keyDelays, seenAt, showRoster } from './contenders'
import { addBots, addRoutines, botNames, PREVIEW } from './home'
import { median } from './statistics'

const BOTS = 200
/** Two of Muster's polls, so that the figure does not depend on where the window falls. */
const IDLE_MS = 110_000

async function idle({ page, context, traffic }: Desktop) {
  const devtools = await context.newCDPSession(page)
  await devtools.send('Performance.enable', { timeDomain: 'threadTicks' })
  const busy = async () =>
    (await devtools.send('Performance.getMetrics')).metrics.find(({ name }) => name === 'TaskDuration')!.value * 1000
  await page.mouse.move(900, 500)
  await sleep(15_000)
  const before = await busy()
  traffic.reset()
  await sleep(IDLE_MS)
  const { rpc, rest } = traffic.bytes()
  return { cpu: ((await busy()) - before) * (60_000 / IDLE_MS), bytes: (rpc + rest) * (60_000 / IDLE_MS) }
}

function withRoster<T>(contender: Contender, measure: (desktop: Desktop) => Promise<T>) {
  return inDesktop(contender.options, async (desktop) => {
    await addBots(desktop, BOTS)
    await showRoster(desktop.page)
    await desktop.page.getByText(PREVIEW).first().waitFor()
    return measure(desktop)
  })
}

let emptyDesktop: ReturnType<typeof idle> | undefined

async function aboveEmpty(contender: Contender, prepare = async (_: Desktop) => {}) {
  emptyDesktop ??= inDesktop({}, (desktop) => addBots(desktop, BOTS).then(() => idle(desktop)))
  const empty = await emptyDesktop
  const { cpu, bytes } = await withRoster(contender, (desktop) => prepare(desktop).then(() => idle(desktop)))
  return { cpu: Math.max(0, cpu - empty.cpu), bytes }
}

export async function measureIdle(contender: Contender) {
  const { cpu, bytes } = await aboveEmpty(contender)
  return { 'idle-cpu': cpu, 'idle-bytes': bytes }
}

/** Muster watches every bot's routines. Bot Mode looks only at those of the bot in front, so they change nothing for it. */
export async function measureIdleWithRoutines(contender: Contender) {
  if (contender.name === 'peer') return {}
  const { cpu, bytes } = await aboveEmpty(contender, async (desktop) => {
    for (const profile of botNames(BOTS)) await addRoutines(desktop, profile, 5)
  })
  return { 'idle-cpu-routines': cpu, 'idle-bytes-routines': bytes }
}

export function measureRoster(contender: Contender) {
  return withRoster(contender, async ({ page, traffic, reload }) => {
    await page.evaluate(
      `Object.assign(sessionStorage, { paintText: '${PREVIEW}', paintTimes: ${contender.rowsDrawn(BOTS)} })`,
    )
    const paints = []
    for (let run = 0; run < 5; run++) {
      await sleep(5000)
      await reload()
      paints.push((await seenAt(page, PREVIEW)) - (await seenAt(page, 'window')))
    }

    await sleep(5000)
    await page.getByLabel(contender.searchBox, { exact: true }).click()
    traffic.reset()
    const keys = [...'bot 1', ...Array(5).fill('Backspace')]
    for (const key of [...keys, ...keys, ...keys]) {
      await page.keyboard.press(key === ' ' ? 'Space' : key)
      await sleep(300)
    }
    const delays = await keyDelays(page)
    return {
      'roster-paint': median(paints),
      'filter-key': median(delays),
      'filter-rpcs': Math.floor(traffic.rpc.length / delays.length),
    }
  })
}
