import { withoutAccents } from '../core/text'

export interface Mentionable {
  readonly id: string
  readonly profile: string
  readonly title?: string
  /** The name that the bot was given, where it has a title as well. */
  readonly name?: string
  /** Tells apart profiles of one name on different machines. */
  readonly handle?: string
}

/** The words that address the room or the human. No bot can take them over. */
export const ROOM_WORDS: ReadonlyMap<string, 'everyone' | 'user'> = new Map([
  ['all', 'everyone'],
  ['everyone', 'everyone'],
  ['user', 'user'],
])

/** A character with its accents. Korean vowels and finals count as accents, for text that arrives decomposed. */
export const CLUSTER = /.(?:\p{M}|[\u1160-\u11ff]){0,30}/suy
const CLUSTERS = new RegExp(CLUSTER, 'gsu')
const MAX_NAME = 128

/** Makes the same of every way to type a character: case, width, composition, invisible marks, curly apostrophes. */
export function foldCluster(cluster: string): string {
  if (cluster.length === 1 && cluster < '\x80') return cluster.toLowerCase()
  const lower = cluster.normalize('NFKD').toUpperCase().toLowerCase()
  return lower
    .replace(/\p{Default_Ignorable_Code_Point}|(?<=i)\u0307/gu, '')
    .replace('’', "'")
    .replace(/[‐‑]/, '-')
}

export const foldName = (text: string): string => text.replace(CLUSTERS, foldCluster)
const wordsOf = (title: string) => title.replace(/['’]/g, '').match(/[\p{L}\p{N}][\p{L}\p{M}\p{N}]*/gu) ?? []
export const slugOf = (title: string): string => wordsOf(title).join('-').toLowerCase()

const publicName = (profile: string) => (profile === 'default' ? 'hermes' : profile)

/** What to write after the @ for this bot. */
export function handleOf(bot: Pick<Mentionable, 'profile' | 'handle'>): string {
  const name = bot.handle || publicName(bot.profile)
  return ROOM_WORDS.has(name) ? `${name}-bot` : name
}

/** A title as written, as a slug and squashed. */
function spellings(title = ''): string[] {
  const written = foldName(title.slice(0, MAX_NAME)).trim().replace(/^@/, '').replace(/\s+/g, ' ')
  const words = wordsOf(written)
  return [written, words.join('-'), words.join(''), words.join('_'), words.join(' ')]
}

export interface Target {
  /** Several ids mean that the name is ambiguous. */
  readonly ids: string[]
  readonly word?: 'everyone' | 'user'
}

export interface NameIndex {
  readonly targets: ReadonlyMap<string, Target>
  /** Every beginning of a name, so that matching stops at the first character that leads nowhere. */
  readonly prefixes: ReadonlySet<string>
}

function buildIndex(bots: readonly Mentionable[], userName: string): NameIndex {
  const targets = new Map<string, Target>([...ROOM_WORDS].map(([name, word]) => [name, { ids: [], word }]))
  /** A name that an earlier claim holds is not shared with a later one. */
  const claim = (namesOf: (bot: Mentionable) => string[]) => {
    const claimed = new Map<string, Set<string>>()
    for (const bot of bots)
      for (const name of namesOf(bot))
        if (name && !targets.has(name)) claimed.set(name, (claimed.get(name) ?? new Set<string>()).add(bot.id))
    for (const [name, ids] of claimed) targets.set(name, { ids: [...ids] })
  }
  claim((bot) => [foldName(handleOf(bot))])
  claim((bot) => [foldName(bot.profile), foldName(publicName(bot.profile))])
  claim((bot) => [...spellings(bot.title), ...spellings(bot.name)])
  for (const name of spellings(userName)) if (name && !targets.has(name)) targets.set(name, { ids: [], word: 'user' })
  claim((bot) => [bot.title, bot.name].flatMap((name = '') => spellings(withoutAccents(name))))
  // Not with spaces: nobody who writes "@ada 2 things" means `ada-2`.
  claim((bot) => spellings(bot.profile).filter((name) => !name.includes(' ')))

  const prefixes = new Set<string>()
  for (const name of targets.keys())
    for (let end = name.length; end > 0 && !prefixes.has(name.slice(0, end)); end--) prefixes.add(name.slice(0, end))
  return { targets, prefixes }
}

const indexes = new WeakMap<readonly Mentionable[], Map<string, NameIndex>>()

/** Built once for each array, so a roster that changes must be a new array. */
export function nameIndex(bots: readonly Mentionable[], userName = ''): NameIndex {
  const byUser = indexes.get(bots) ?? new Map<string, NameIndex>()
  const index = byUser.get(userName) ?? buildIndex(bots, userName)
  indexes.set(bots, byUser.set(userName, index))
  return index
}
