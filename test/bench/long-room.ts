import { setTimeout as sleep } from 'node:timers/promises'
import type { Desktop } from '../desktop/desktop'
import {
  type Contender,
  inDesktop,
  keyDelays,
  lastClickAt,
  lastKeyAt,
  seenAt,
  showRoster,
  watchFor,
} from './contenders'
import { addBots } from './home'
import { ROOM_ID, seedMuster, seedPeer } from './seeds'
import { median } from './statistics'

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
