import { quoted, runShell } from './cli'
import type { Connection } from './connection'
import { homeOfBackend } from './placement'
import { applySetup } from './setup-change'

const START = '<!-- muster:team -->'
const END = '<!-- /muster:team -->'

/** Muster's part runs from one mark to the other, with not a byte outside them, so that removing it is exact. */
const marked = (section: string): string => section && `${START}\n\n${section}\n\n${END}`

/** A mark whose partner the user has deleted is ordinary text. */
export function withSection(soul: string, section: string): string {
  const start = soul.lastIndexOf(START)
  const end = start < 0 ? -1 : soul.indexOf(END, start)
  return end < 0 ? soul + marked(section) : soul.slice(0, start) + marked(section) + soul.slice(end + END.length)
}

/** `withSection` for awk, which keeps every other byte as it is. */
const SPLICE = `BEGIN { RS = "\\001"; while ((getline part < ARGV[1]) > 0) soul = soul (parts++ ? RS : "") part
while (at = index(substr(soul, start + 1), "${START}")) start += at
if (start) end = index(substr(soul, start), "${END}")
printf "%s%s%s", end ? substr(soul, 1, start - 1) : soul, ENVIRON["PART"], end ? substr(soul, start + end + ${END.length - 1}) : "" }`

/** Copying, unlike moving, keeps a link and the file's permissions. */
export const spliceCommand = (section: string): string =>
  `LC_ALL=C PART=${quoted(marked(section))} awk ${quoted(SPLICE)} SOUL.md > SOUL.muster && cp SOUL.muster SOUL.md && rm SOUL.muster`

/**
 * Puts Muster's section in a profile's SOUL.md, or takes it out if `section` is empty. A shell does it where the gateway
 * has no call for that, and for a file with Windows line ends, which that call would change.
 */
export async function writeSoulSection(connection: Connection, profile: string, section: string): Promise<void> {
  const { profiles } = connection
  const { can, hasShell } = await connection.kind()
  const home = hasShell ? await homeOfBackend(profiles.launch) : ''
  const run = (steps: string) => {
    const command = `cd ${quoted(profile === 'default' ? home : `${home}/profiles/${profile}`)} && ${steps}`
    return runShell(profiles.launch, command)
  }
  if (home.startsWith('/') && !(can.profiles && (await run(`grep -q "$(printf '\\r')" SOUL.md`)).code)) {
    const lock = `profile ${connection.id} ${profile}`
    const { code, stderr } = await connection.windows.exclusively(lock, () => run(spliceCommand(section)))
    if (code) throw new Error(stderr.trim() || 'Could not write SOUL.md.')
  } else {
    const { soul } = await applySetup(connection, profile, { soul: (old) => withSection(old, section) })
    if (soul) throw new Error(soul)
  }
}
