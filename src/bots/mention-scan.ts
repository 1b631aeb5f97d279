import { CLUSTER, foldCluster, type NameIndex, type Target } from './mention-names'

export interface Mention {
  /** The range includes the @. */
  readonly start: number
  readonly end: number
  /** Absent when the name is nobody's. */
  readonly target?: Target
}

/** Scripts in which a name may touch the words around it. */
const UNSPACED = '[\\p{scx=Han}\\p{scx=Hira}\\p{scx=Kana}\\p{scx=Hang}\\p{sc=Thai}\\p{sc=Laoo}\\p{sc=Khmr}\\p{sc=Mymr}]'
const LETTER = `(?:(?!${UNSPACED})[\\p{L}\\p{N}])`
const WORD = `${LETTER}(?:${LETTER}|\\p{M})*`
const sticky = (source: string) => new RegExp(source, 'uy')

/** Arabic and Hebrew write “and” and “to” as one letter, joined to what follows. */
const PARTICLE = '(?<!\\p{L})[\\p{sc=Arab}\\p{sc=Hebr}]'
const INSIDE_WORD = sticky(`(?<=${LETTER}\\p{M}{0,4}[#$%&*_=+@]?|[\\p{L}\\p{N}/.~]/)(?<!${PARTICLE})`)
/** A number that ends a name, as in 小助手2. One that runs on into more text, as in 3点, begins the message. */
const NUMBERED = `(?<=${UNSPACED})[-_]?\\p{Nd}{1,9}(?!\\p{Nd}|[:：.]\\p{Nd}|(?=\\p{L})${UNSPACED})`
const WORD_GOES_ON = sticky(`(?<!${UNSPACED})(?:_{1,8}|-)?${LETTER}|${NUMBERED}`)
const ANY_NAME = sticky(`${WORD}(?:(?:_+|-)${WORD})*|(?:(?=[\\p{L}\\p{M}])${UNSPACED})+(?:${NUMBERED})?`)
/** What makes a name the start of an address, a path or a package. */
const ADDRESS_GOES_ON = /[@＠]|:\/\/|\/\w|\.(?:com|org|net|edu|gov|io|co|dev)\b/y
/** An e-mail address that Markdown does not link, because of the script before the @. */
const DOMAIN = /(?<=\p{L}.)[a-z\d-]{1,63}\.[a-z]{2}/uy
/** Desktop's references to context. */
const REFERENCE = /(?:file|folder|url|image|tool|line|terminal|session|git):(?!\s)/y
/** With no bot of that name, these are not typos: Desktop's other references, a time of day. */
const NOT_A_NAME = /(?:diff|staged|\d\d?(?:[ap]m|h)?)(?![\w-])/iy

/** Between the words of a title. */
const GAP = /[\t\p{Zs}]+/uy

function matchAt(pattern: RegExp, text: string, at: number): string | undefined {
  pattern.lastIndex = at
  return pattern.exec(text)?.[0]
}
const holds = (pattern: RegExp, text: string, at: number) => matchAt(pattern, text, at) !== undefined

function longestName(prose: string, start: number, index: NameIndex): Mention | undefined {
  let found: Mention | undefined
  let name = ''
  for (let end = start + 1; end < prose.length; ) {
    const cluster = matchAt(CLUSTER, prose, end) ?? ' '
    const gap = matchAt(GAP, prose, end)
    name += gap ? ' ' : foldCluster(cluster)
    end += (gap ?? cluster).length
    if (name && !index.prefixes.has(name)) break
    const target = index.targets.get(name)
    if (target && !holds(WORD_GOES_ON, prose, end)) found = { start, end, target }
  }
  return found
}

function unknownName(prose: string, start: number): Mention | undefined {
  const name = holds(NOT_A_NAME, prose, start + 1) ? undefined : matchAt(ANY_NAME, prose, start + 1)
  return name ? { start, end: start + 1 + name.length } : undefined
}

/** The one matcher behind routing, highlighting and completion. */
export function scanMentions(prose: string, index: NameIndex): Mention[] {
  const mentions: Mention[] = []
  for (const { index: start } of prose.matchAll(/[@＠]/g)) {
    const sinceLast = start - (mentions.at(-1)?.end ?? -9)
    // In "@ada/@bob" and "@ada&@bob" the word before the symbol is a mention, not part of an address.
    if (sinceLast < 0 || (sinceLast > 1 && holds(INSIDE_WORD, prose, start))) continue
    if (holds(REFERENCE, prose, start + 1) || holds(DOMAIN, prose, start + 1)) continue
    const mention = longestName(prose, start, index) ?? unknownName(prose, start)
    if (!mention) continue
    // In "@ada@bob" and "@ada/bob" a bot follows; "@ada@example" is an address and "@ada/sdk" a package.
    const another = !holds(DOMAIN, prose, mention.end + 1) && longestName(prose, mention.end, index)
    if (holds(ADDRESS_GOES_ON, prose, mention.end) && !another) continue
    mentions.push(mention)
  }
  return mentions
}
