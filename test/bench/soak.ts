import { readFileSync } from 'node:fs'
import { setTimeout as sleep } from 'node:timers/promises'
import { parseArgs } from 'node:util'
import { startDesktop } from '../desktop/desktop'
import { weighHeap } from './heap'
import { median } from './statistics'

const options = { minutes: { type: 'string', default: '60' }, reloads: { type: 'string', default: '100' } } as const
const { values } = parseArgs({ options })
const MINUTES = Number(values.minutes)
const RELOADS = Number(values.reloads)
const STEP_MS = 12_000
/**
 * How much more than the first quarter's median the last quarter's may be. Code is not judged: V8 decides when to
 * compile and drop it, and a page never frees a module that it has imported.
 */
const ALLOWED_GROWTH = { dataMb: 1.1, listeners: 1.1, nodes: 1.1, sessions: 1.5 }

let reloads = 0
const source = readFileSync('plugin.js', 'utf8')
const uiMeta = { 'hermes-bots': { groups: ['Launch'] } }
const desktop = await startDesktop({
  plugin: { text: source },
  profiles: [
    { name: 'ada', uiMeta },
    { name: 'bob', uiMeta },
    { name: 'cy', uiMeta, env: { OWN: '1' } },
  ],
  script({ profile, prompt, toolResults }) {
    const asked = [...prompt.matchAll(/"author":"user".*"text":"(.*)"/g)].at(-1)?.[1]
    if (!asked) return prompt.startsWith('[Muster room') ? '(pass)' : 'Noted.'
    if (asked.includes('fail') && profile === 'bob') return { error: { status: 401, message: 'Refused' } }
    if (asked.includes('tool') && !toolResults[0]) return { tool: { name: 'terminal', args: { command: 'echo hi' } } }
    return { delayMs: 400, chunkMs: 40, text: `**${profile}** has read it:\n\n- one point\n- and \`another\`` }
  },
})
const { page, hermes, context } = desktop
page.setDefaultTimeout(120_000)
const button = (name: string) => page.getByRole('button', { name, exact: true })
const devtools = await context.newCDPSession(page)
await devtools.send('Performance.enable')

async function ask(text: string, meanwhile?: () => Promise<unknown>) {
  await button('Open chat').click()
  // Typing would grow Chromium's undo history by two nodes a message, up to its own limit of 1,000 steps.
  await page.getByLabel('Message the room').evaluate((box, value) => {
    Object.assign(box, { value }).dispatchEvent(new Event('input'))
    box.focus()
  }, text)
  await page.keyboard.press('Enter')
  await button('Stop').waitFor()
  await meanwhile?.()
  await button('Open chat').click()
  await page.getByLabel('Message the room').waitFor()
  await button('Stop').waitFor({ state: 'detached' })
}

async function reloadPlugin() {
  const style = await page.evaluateHandle(
    `[...document.querySelectorAll('style')].find((it) => it.textContent.includes('.mu-root'))`,
  )
  hermes.write('desktop-plugins/muster/plugin.js', `${source}\n// ${++reloads}`)
  while (await style.evaluate((element: any) => element.isConnected)) await sleep(100)
  await style.dispose()
  await sleep(500)
  await page.getByRole('tab', { name: 'Bots' }).click()
}

/** In a fresh chat each time, or Desktop's own transcript would be what grows. */
async function handOff() {
  const box = page.getByRole('textbox', { name: 'Message', exact: true })
  const cards = page.getByRole('list', { name: 'Hand-offs' })
  await page.locator('[data-bot="local/ada"] .mu-bot-row').click()
  await page.locator('[data-bot="local/ada"] .codicon-loading').waitFor({ state: 'detached' })
  await box.fill('Ask @bob about this')
  await box.press('Enter')
  await cards.getByRole('button', { name: 'Dismiss: Bob' }).click()
  await page.locator('[data-bot="local/ada"] [data-working=true]').waitFor({ state: 'detached' })
  await box.fill('/new ')
  await box.press('Enter')
  await page.getByText('has a fresh chat').last().waitFor()
}

async function addRoutine() {
  await page.locator('[data-bot="local/bob"] .mu-bot-row').click({ button: 'right' })
  await page.getByRole('menuitem', { name: 'New routine…' }).click()
  await page.getByLabel('What and when').fill('Look around every 2 minutes')
  await page.getByLabel('Report into').selectOption('Launch')
  await button('Create').click()
}

const ACTS = [
  handOff,
  () => ask('What next?'),
  () => ask('Use a tool'),
  () => ask('This will fail'),
  () => ask('Never mind', () => button('Stop').click()),
  () => ask('While I look elsewhere', () => page.locator('[data-bot="local/ada"] .mu-bot-row').click()),
  () => ask('@cy through a crash', async () => hermes.backends.get('cy')?.kill()),
]

/** A room draws between 48 and 240 entries of its log. Going to the latest brings that back to 48, for every sample. */
async function goToLatest() {
  await page.getByRole('log').evaluate((log) => log.scrollBy(0, -100))
  await page.locator('.mu-log-jump').click()
  await sleep(1000)
}

async function sample() {
  await goToLatest()
  const heap = await weighHeap(devtools)
  const { metrics } = await devtools.send('Performance.getMetrics')
  const metric = (wanted: string) => metrics.find(({ name }) => name === wanted)!.value
  const socket = await hermes.connect()
  const { sessions } = await socket.request('session.active_list', {})
  socket.close()
  return {
    ...heap,
    listeners: metric('JSEventListeners'),
    nodes: metric('Nodes'),
    sessions: sessions.length,
  }
}

type Sample = Awaited<ReturnType<typeof sample>>

function report(title: string, samples: Sample[]) {
  if (samples.length === 0) return
  const quarter = Math.ceil(samples.length / 4)
  const rows = Object.keys(samples[0]!).map((name) => {
    const [first, last] = [samples.slice(0, quarter), samples.slice(-quarter)].map((part) =>
      median(part.map((it) => it[name])),
    )
    return { name, first, last, flat: name in ALLOWED_GROWTH ? last! <= first! * ALLOWED_GROWTH[name] : undefined }
  })
  console.log(title)
  console.table(rows)
  if (rows.some((row) => row.flat === false)) process.exitCode = 1
}

async function traffic() {
  const samples = []
  for (const end = Date.now() + MINUTES * 60_000; Date.now() < end; ) {
    for (const act of ACTS) await Promise.all([act(), sleep(STEP_MS)])
    samples.push(await sample())
    console.log(JSON.stringify(samples.at(-1)))
  }
  report(`${samples.length * ACTS.length} messages in ${MINUTES} minutes`, samples)
}

async function reloading() {
  const samples = []
  while (reloads < RELOADS) {
    await ask('Through a reload', reloadPlugin)
    for (let count = 1; count < 10; count++) await reloadPlugin()
    await ask('Still there?')
    samples.push(await sample())
    console.log(JSON.stringify(samples.at(-1)))
  }
  report(`${reloads} reloads`, samples)
}

try {
  await page.getByRole('tab', { name: 'Bots' }).click()
  await addRoutine()
  await traffic()
  await reloading()
} catch (error) {
  await desktop.screenshot('.output/shots/soak-failed.png')
  throw error
} finally {
  await desktop.close()
}
