import type { Page } from 'playwright-core'
import { toBot } from '../../src/bots/bot'
import { bareProfile } from '../../src/gateway/profile'
import { ROOM } from './contenders'

/** In the page: the text of message `n`, with the Markdown that replies usually have. */
const TEXT = `(n) => 'Point ' + n + ' is about **topic' + (n * 7919 % 5003) + '**, and why it matters for the café in 東京.\\n\\n' +
  '- one reason, with \`code\`\\n- another that runs to the end of the line\\n\\nThat settles number' + n + '.'`

export const ROOM_ID = toBot(
  { ...bareProfile('any'), meta: { 'hermes-bots': { groups: [ROOM] } } },
  { connectionId: 'local' },
).group!.id

/** Writes a log as Muster stores it, three entries to a turn. The summary is left for Muster to rebuild. */
export const seedMuster = (page: Page, messages: number) =>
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

/** Writes rooms as Bot Mode stores them, each with this many messages. */
export const seedPeer = (page: Page, messages: number, rooms = [ROOM]) =>
  page.evaluate(`localStorage['hermes.plugin.hermes-bots.group-chats'] = JSON.stringify(Object.fromEntries(${JSON.stringify(rooms)}.map((name) => [name, {
    log: Array.from({ length: ${messages} }, (_, at) => ({
      at: Date.now() - (${messages} - at) * 6e4, text: (${TEXT})(at + 1), thread: 't1',
      from: at % 7 ? { kind: 'member', name: 'bot10' + (at % 7) } : { kind: 'user', name: 'You' },
    })), watermarks: {}, sessions: {} }])))`)

/** Fills the inbox's recent activity. */
export const seedActivity = (page: Page, rows: number) =>
  page.evaluate(`new Promise((done) => {
    indexedDB.open('muster').onsuccess = ({ target: { result } }) => {
      const value = Array.from({ length: ${rows} }, (_, n) => ({
        id: 'h' + n, kind: 'room', bot: 'local/bot10' + (1 + n % 6), place: '${ROOM}', text: (${TEXT})(n), at: Date.now() - n * 6e5,
      }))
      const transaction = result.transaction('records', 'readwrite')
      transaction.objectStore('records').put({ format: 1, value }, ['activity', ''])
      transaction.oncomplete = () => done(result.close())
    }
  })`)
