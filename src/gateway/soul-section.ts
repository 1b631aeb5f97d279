import * as v from 'valibot'
import type { Connection } from './connection'
import { homeOfBackend } from './placement'
import { call, text } from './rpc'
import { applySetup } from './setup'

const START = '<!-- muster:team -->'
const END = '<!-- /muster:team -->'

/** Muster's part runs from one mark to the other, with not a byte outside them, so that removing it is exact. */
const marked = (section: string): string => section && `${START}\n\n${section}\n\n${END}`

export function withSection(soul: string, section: string): string {
  const end = soul.indexOf(END)
  const start = end < 0 ? -1 : soul.lastIndexOf(START, end)
  return start < 0 ? soul + marked(section) : soul.slice(0, start) + marked(section) + soul.slice(end + END.length)
}

/** `withSection` for awk, which reads the file as one record. */
const SPLICE = `BEGIN { RS = "\\001"; while ((getline part < ARGV[1]) > 0) soul = soul (parts++ ? RS : "") part
end = index(soul, "${END}")
while (at = index(substr(soul, start + 1, end - start), "${START}")) start += at
printf "%s%s%s", start ? substr(soul, 1, start - 1) : soul, ENVIRON["PART"], start ? substr(soul, end + ${END.length}) : "" }`

const quoted = (word: string): string => `'${word.replaceAll("'", "'\\''")}'`

/** Prints `written` once it has. With `onlyCrlf`, it leaves alone a file that has no carriage return. */
export function spliceCommand(home: string, profile: string, section: string, onlyCrlf: boolean): string {
  return [
    `cd ${quoted(profile === 'default' ? home : `${home}/profiles/${profile}`)}`,
    ...(onlyCrlf ? [`grep -q "$(printf '\\r')" SOUL.md`] : []),
    `LC_ALL=C PART=${quoted(marked(section))} awk ${quoted(SPLICE)} SOUL.md > SOUL.md.new`,
    // Copying keeps a link and the file's permissions.
    'cp SOUL.md.new SOUL.md && rm SOUL.md.new && echo written',
  ].join(' && ')
}

/**
 * Puts Muster's section in a profile's SOUL.md, or takes it out if `section` is empty. A shell does it where the gateway
 * has no call for that, and for a file with Windows line ends, which that call would change.
 */
export async function writeSoulSection(connection: Connection, profile: string, section: string): Promise<void> {
  const { profiles, windows, id } = connection
  const { can, name } = await connection.kind()
  const home = name === 'shared' ? '' : await homeOfBackend(profiles.launch)
  let problem = connection.lacks('profiles')
  if (home.startsWith('/')) {
    const command = spliceCommand(home, profile, section, can.profiles)
    const { stdout, stderr } = await windows.exclusively(`profile ${id} ${profile}`, () =>
      call(profiles.launch, 'shell.exec', { command }, v.object({ stdout: text, stderr: text })),
    )
    if (stdout.trim() === 'written') return
    problem = stderr.trim() || problem
  }
  if (can.profiles)
    problem = (await applySetup(connection, profile, { soul: (soul) => withSection(soul, section) })).soul
  if (problem) throw new Error(problem)
}
