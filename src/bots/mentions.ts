import { withoutAccents } from '../core/text'
import type { Decoration } from '../ui/markdown-html'
import { lexMarkdown, walkProse } from '../ui/prose'
import { foldName, handleOf, type Mentionable, nameIndex, slugOf } from './mention-names'
import { type Mention, scanMentions } from './mention-scan'

export { handleOf, type Mentionable }

export interface Mentions {
  /** Distinct, in order of appearance. */
  ids: string[]
  /** Names that are nobody's, as typed, without the @. */
  unknown: string[]
  everyone: boolean
  user: boolean
  /** Names that several bots share. They reach none of them. */
  ambiguous: { name: string; ids: string[] }[]
  /** The text is nothing but mentions and punctuation. */
  bare: boolean
}

/** Quoted, the three backticks are part of some code. */
const FENCE = /(?<!["'`])```(?!["'`])/

/**
 * People open and close code in the middle of a line, as other chats allow, and in Chinese or Japanese put no space
 * after an address. Markdown would take the mention that follows for code, or for more of the address.
 */
function asMeant(text: string): string {
  const parts = text.split(FENCE)
  const closed = parts.length % 2 ? parts.filter((_, at) => at % 2 === 0).join('`code`') : text
  return closed.replace(/[，。、；：！？）](?=[@＠])/g, '$& ')
}

const proseOf = (text: string) =>
  /[@＠]/.test(text) ? [...walkProse(lexMarkdown(asMeant(text)))].map((run) => run.value) : []
const substanceOf = (text: string) => text.match(/[\p{L}\p{N}\p{Extended_Pictographic}]/gu)?.length ?? 0
const routes = ({ target }: Mention) => target !== undefined && target.ids.length < 2

export function findMentions(text: string, bots: readonly Mentionable[], userName?: string): Mentions {
  const ids = new Set<string>()
  const words = new Set<string>()
  const unknown = new Map<string, string>()
  const ambiguous = new Map<string, Mentions['ambiguous'][number]>()
  let substance = 0
  for (const prose of proseOf(text))
    for (const { start, end, target } of scanMentions(prose, nameIndex(bots, userName))) {
      const name = prose.slice(start + 1, end)
      const key = foldName(name)
      substance += substanceOf(name)
      if (!target) unknown.set(key, unknown.get(key) ?? name)
      else if (target.word) words.add(target.word)
      else if (target.ids.length > 1) ambiguous.set(key, ambiguous.get(key) ?? { name, ids: [...target.ids] })
      else for (const id of target.ids) ids.add(id)
    }
  return {
    ids: [...ids],
    unknown: [...unknown.values()],
    everyone: words.has('everyone'),
    user: words.has('user'),
    ambiguous: [...ambiguous.values()],
    bare: substance > 0 && substance === substanceOf(text),
  }
}

/** The mentions that route, for Markdown's `decorate`. */
export function mentionRanges(prose: string, bots: readonly Mentionable[], userName?: string): Decoration[] {
  return scanMentions(prose, nameIndex(bots, userName))
    .filter(routes)
    .map(({ start, end }) => ({ start, end, className: 'mu-mention' }))
}

export interface Completion {
  /** Where the @ is. An `insert` begins with the @ and replaces the text between here and the caret. */
  start: number
  query: string
  matches: { id: string; insert: string }[]
}

const searchable = (text: string) => withoutAccents(foldName(text))

interface Offer {
  id: string
  /** The spellings that reach this bot alone, the handle first. */
  inserts: { text: string; key: string }[]
  names: string[]
}
const offers = new WeakMap<readonly Mentionable[], Offer[]>()

function offerFor(bot: Mentionable, bots: readonly Mentionable[]): Offer {
  const reachesBot = (name: string) => {
    const [mention] = scanMentions(`@${name}`, nameIndex(bots))
    return mention?.end === name.length + 1 && routes(mention) && mention.target?.ids[0] === bot.id
  }
  const names = [handleOf(bot), slugOf(bot.title ?? ''), bot.profile]
  return {
    id: bot.id,
    // An underscore that is not inside a word could be read as emphasis.
    inserts: names
      .filter(reachesBot)
      .map((name) => ({ text: `@${name.replace(/(?<![a-z\d])_|_(?![a-z\d])/g, '\\_')}`, key: searchable(name) })),
    names: [...names, bot.title ?? ''].map(searchable),
  }
}

/** What the @ before the caret could become. Undefined where a mention would not route, as in code or an address. */
export function completeMention(text: string, caret: number, bots: readonly Mentionable[]): Completion | undefined {
  const query = /[@＠]((?:[^\s@＠][^\n@＠]*)?)$/.exec(text.slice(Math.max(0, caret - 64), caret))?.[1]
  if (query === undefined) return undefined
  const start = caret - query.length - 1
  const probe = 'mentionprobe'
  if (!findMentions(`${text.slice(0, start)}@${probe} ${text.slice(caret)}`, bots).unknown.includes(probe))
    return undefined

  const all = offers.get(bots) ?? bots.map((bot) => offerFor(bot, bots))
  offers.set(bots, all)
  const wanted = searchable(query)
  // A space after a whole mention ends it, and Enter must then send the message.
  if (/\s$/.test(wanted)) return undefined
  const leading: Completion['matches'] = []
  const inner: Completion['matches'] = []
  for (const { id, inserts, names } of all) {
    const insert = (inserts.find(({ key }) => key.startsWith(wanted)) ?? inserts[0])?.text
    if (!insert) continue
    if (inserts.some(({ key }) => key === wanted)) leading.unshift({ id, insert })
    else if (names.some((name) => name.startsWith(wanted))) leading.push({ id, insert })
    else if (names.some((name) => name.includes(`-${wanted}`) || name.includes(`_${wanted}`)))
      inner.push({ id, insert })
  }
  const matches = [...leading, ...inner]
  return matches.length || /^[\p{L}\p{M}\p{N}_-]*$/u.test(query) ? { start, query, matches } : undefined
}
