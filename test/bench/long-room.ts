import { setTimeout as sleep } from 'node:timers/promises'
import type { Page } from 'playwright-core'
import { toBot } from '../../src/bots/bot'
import { bareProfile } from '../../src/gateway/profile'
import type { Desktop } from '../desktop/desktop'
import {
  type Contender,
  inDesktop,
  keyDelays,
  lastClickAt,
  lastKeyAt,
  ROOM,
  seenAt,
  showRoster,
  watchFor,
} from './contenders'
import { addBots } from './home'
import { median } from './statistics'

/** In the page: the text of message `n`, with the Markdown that replies usually have. */
const TEXT = `(n) => 'Point ' + n + ' is about **topic' + (n * 7919 % 5003) + '**, and why it matters for the café in 東京.\\n\\n' +
  '- one reason, with \`code\`\\n- another that runs to the end of the line\\n\\nThat settles number' + n + '.'`

const ROOM_ID = toBot({ ...bareProfile('any'), meta: { 'hermes-bots': { groups: [ROOM] } } }, { connectionId: 'local' })
  .group!.id

/** Writes a log as Muster stores it, three entries to a turn. The summary is left for Muster to rebuild. */
const seedMuster = (page: Page, messages: number) =>
  page.evaluate(`new Promise((done) => {
    indexedDB.open('muster').onsuccess = ({ target: { result } }) => {
      const transaction = result.transaction('log', 'readwrite')
      let seq = 0
      const add = (value) => transaction.objectStore('log').put({ format: 1, value }, ['${ROOM_ID}', ++seq])
      for (let n = 1; n <= ${messages}; n++) {
        const said = { id: 'm' + n, at: Date.now() - (${messages} - n) * 6e4, text: (${TEXT})(n) }
        const { id, at } = said
        const bot = 'local/bot10' + (n % 7)
        if (n % 7 === 0) add({ kind: 'user', ...said, to: [], style: 'discuss' })
        else {
          add({ kind: 'started', id, at, bot })
          add({ kind: 'sent', id, at, bot, ticket: { backend: 'default', session: 'x' } })
          add({ kind: 'turn', ...said, bot, name: 'Bot', outcome: 'replied', tokens: { input: 900, output: 60 } })
        }
      }
      transaction.oncomplete = () => done(result.close())
    }
  })`)

const seedPeer = (page: Page, messages: number) =>
  page.evaluate(`localStorage['hermes.plugin.hermes-bots.group-chats'] = JSON.stringify({ ${ROOM}: {
    log: Array.from({ length: ${messages} }, (_, at) => ({
      at: Date.now() - (${messages} - at) * 6e4, text: (${TEXT})(at + 1), thread: 't1',
      from: at % 7 ? { kind: 'member', name: 'bot10' + (at % 7) } : { kind: 'user', name: 'You' },
    })), watermarks: {}, sessions: {} } })`)

async function withLog<T>(contender: Contender, messages: number, measure: (desktop: Desktop) => Promise<T>) {
  return inDesktop(contender.options, async (desktop) => {
    await addBots(desktop, 10, 6)
    await (contender.name === 'muster' ? seedMuster : seedPeer)(desktop.page, messages)
    return measure(desktop)
  })
}

/** Bot Mode keeps 96 messages at most. */
export function measureLongRoom(contender: Contender) {
  const messages = contender.name === 'muster' ? 10_000 : 96
  return withLog(contender, messages, async ({ page, reload }) => {
    const times = []
    for (let run = 0; run < 5; run++) {
      // Muster would open the room again by itself.
      await page.evaluate('sessionStorage.clear()')
      await reload()
      await showRoster(page)
      await sleep(4000)
      const nextToLast = `That settles number${messages - 1}.`
      await watchFor(page, nextToLast)
      await contender.openRoom(page)
      times.push((await seenAt(page, nextToLast)) - (await lastClickAt(page)))
    }
    return { 'long-room': median(times) }
  })
}

/** In the page: waits until Muster has rebuilt the summary of the seeded log, which is no part of a search. */
const SUMMARY_STORED = `new Promise((done) => {
  indexedDB.open('muster').onsuccess = function look() {
    const asked = this.result.transaction('records').objectStore('records').get(['room state', '${ROOM_ID}'])
    asked.onsuccess = () => setTimeout(() => (asked.result ? done(this.result.close()) : look.call(this)), 1000)
  }
})`

/** In the page: the time from the click in the palette until search no longer says that it is reading. */
const WATCH_READING = `void (probe.seen.reading = new Promise((done) => addEventListener('click', ({ timeStamp }) => {
  let began = false
  new MutationObserver(() => {
    if (document.querySelector('dialog output')?.textContent.includes('Still reading')) began = true
    else if (began) done(performance.now() - timeStamp)
  }).observe(document.body, { subtree: true, childList: true, characterData: true })
}, { capture: true, once: true })))`

/** Bot Mode has no search. */
export async function measureSearch(contender: Contender) {
  if (contender.name === 'peer') return {}
  return withLog(contender, 100_000, async ({ page, reload, runCommand }) => {
    const box = page.getByLabel('Search Muster')
    const find = async (number: number) => {
      await box.fill('')
      // Only the whole number is marked as a match, so the result cannot be on screen before the last key.
      const text = `number${number}`
      await page.evaluate(`probe.watchMatch('${text}')`)
      await box.pressSequentially(text, { delay: 100 })
      return seenAt(page, text)
    }
    /** Types while the room is being read, and gives the time from opening search to having read all of it. */
    const open = async () => {
      await reload()
      await showRoster(page)
      await page.getByRole('button', { name: 'Open chat' }).waitFor()
      await page.evaluate(SUMMARY_STORED)
      await page.evaluate(WATCH_READING)
      await runCommand('Muster: Search')
      await page.evaluate('probe.keys.length = 0')
      await find(10_007)
      return seenAt(page, 'reading')
    }
    // A log that was written past Muster has no index, so the first search builds it.
    const indexing = await open()
    const typing = await keyDelays(page)
    const first = await open()
    const times = []
    for (const number of [20_011, 99_991, 50_021, 10_009, 77_773]) {
      times.push((await find(number)) - (await lastKeyAt(page)))
    }
    typing.push(...(await keyDelays(page)))
    return { search: median(times), 'search-first': first, 'search-index': indexing, 'search-key': Math.max(...typing) }
  })
}
