import { withoutAccents } from '../core/text'
import { ROOM_WORDS } from './mention-names'

const MAX_LENGTH = 64
const HERMES_NAMES = 'hermes default test tmp root sudo'.split(' ')
/** Hermes gives each profile a shell command of its name, and refuses these. */
const SUBCOMMANDS =
  'chat model gateway setup whatsapp login logout status cron doctor dump config pairing skills tools mcp sessions insights version update uninstall profile plugins honcho acp'.split(
    ' ',
  )
/** A profile is a folder, and Windows cannot make folders of these names. */
const DEVICE = /^(con|prn|aux|nul|com\d|lpt\d)$/

const LATIN = new Map(
  (
    'ßss æae œoe øo łl đd ðd þth ħh ıi əe ŋng ' +
    'аa бb вv гg дd еe жzh зz иi кk лl мm нn оo пp рr сs тt уu фf хkh цts чch шsh щshch ъ ыy ь эe юyu яya єye іi ґg јj љlj њnj ћc ђdj џdz әa ғg қq ңn өo ұu үu һh ' +
    'αa βv γg δd εe ζz ηi θth ιi κk λl μm νn ξx οo πp ρr σs ςs τt υy φf χch ψps ωo'
  )
    .split(' ')
    .map((pair) => [pair[0], pair.slice(1)]),
)

function reservation(name: string): string | undefined {
  if (ROOM_WORDS.has(name)) return `@${name} has its own meaning in rooms. Choose another name.`
  if (HERMES_NAMES.includes(name) || SUBCOMMANDS.includes(name))
    return `Hermes reserves “${name}”. Choose another name.`
  return DEVICE.test(name) ? `Windows reserves “${name}”. Choose another name.` : undefined
}

/** Why a new profile cannot have this name, or undefined if it can. */
export function profileNameProblem(name: string, taken: readonly string[]): string | undefined {
  if (!name) return 'Enter a profile name.'
  if (name.length > MAX_LENGTH) return `Use at most ${MAX_LENGTH} characters.`
  if (/[^a-z\d_-]/.test(name)) return 'Use only lowercase letters a to z, digits, - and _.'
  if (/^[-_]/.test(name)) return 'Start with a letter or a digit.'
  if (taken.some((other) => other.toLowerCase() === name)) return `A profile named “${name}” already exists.`
  return reservation(name)
}

/** A valid, free and unreserved profile name that reads as much like the title as it can. */
export function profileNameFor(title: string, taken: readonly string[]): string {
  // First, because ™ and ´ would decompose into letters and a space.
  const words = title
    .replace(/['’‘ʼ`´]|\p{Default_Ignorable_Code_Point}/gu, '')
    .replace(/\p{Extended_Pictographic}/gu, ' ')
  const latin = withoutAccents(words)
    .toLowerCase()
    .replaceAll('ου', 'ou')
    .replace(/./gu, (char) => LATIN.get(char) ?? char)
  // "小助手 2" must not be left as just its number.
  const isLost = /\p{L}/u.test(latin) && !/[a-z]/.test(latin)
  const slug = [...(isLost ? ['bot'] : []), ...(latin.match(/[a-z\d]+/g) ?? [])].join('-') || 'bot'
  const base = reservation(slug) ? `${slug}-bot` : slug
  const used = new Set(taken.map((name) => name.toLowerCase()))
  for (let count = 1; ; count++) {
    const suffix = count > 1 ? `-${count}` : ''
    const name = base.slice(0, MAX_LENGTH - suffix.length).replace(/-$/, '') + suffix
    if (!used.has(name)) return name
  }
}
