import * as v from 'valibot'
import { call, text } from './rpc'
import type { Socket } from './transport'

/** `sandboxed`: alike, and their commands run in a sandbox that one backend would make them share. */
export type Likeness = 'alike' | 'sandboxed' | 'different'

/** The sections of config.yaml that a backend takes from its launch profile for everyone. */
const PROCESS_WIDE =
  'terminal|approvals|command_allowlist|mcp_servers|security|secrets|code_execution|browser|hooks|hooks_auto_accept|plugins|proxy'

/**
 * Reads two profile folders and prints one word. It is a line filter, not a YAML parser, and errs one way only:
 * whatever it does not understand (anchors, a line that is no plain key at the top) makes the profiles different.
 */
const COMPARE = String.raw`
function digest(home,  file, line, key, all) {
  file = home "/.env"
  while ((getline line < file) > 0) {
    sub(/\r$/, "", line)
    if (line ~ /\r/) odd = 1
    if (line ~ /^[ \t]*(#|$)/) continue
    if (line ~ /TERMINAL_ENV/ && line !~ /=.?local/) boxed = 1
    all = all line "\n"
  }
  close(file)
  file = home "/config.yaml"
  while ((getline line < file) > 0) {
    sub(/\r$/, "", line)
    if (line ~ /\r/) odd = 1
    if (line ~ /^[ \t]*(#|$)/ || line == "---") continue
    if (line !~ /^[ -]/) { if (line !~ /^[A-Za-z_][A-Za-z0-9_]*:/) odd = 1; key = line; sub(/:.*/, "", key) }
    if (key == "") odd = 1
    if (key !~ /^(${PROCESS_WIDE})$/) continue
    if (line ~ /[:-] +[*&]/) odd = 1
    if (line ~ /^ +backend: *.?local.?( *#.*)?$/) continue
    if (key == "terminal" && line ~ /backend|env_type/) boxed = 1
    if (line ~ /^[a-z_]+: *(\[\]|\{\})? *$/) continue
    all = all key line "\n"
  }
  close(file)
  return all
}
BEGIN { print (digest(ARGV[1]) != digest(ARGV[2]) || odd) ? "different" : boxed ? "sandboxed" : "alike" }`.replace(
  /\n +/g,
  '\n',
)

const quoted = (word: string): string => `'${word.replaceAll("'", String.raw`'\''`)}'`

/** The command that compares a profile with the launch profile at `home`. Only its verdict leaves the gateway. */
export function likenessCommand(home: string, profile: string): string | undefined {
  if (!/^[\w-]+$/.test(profile)) return undefined
  if (home.startsWith('/')) {
    const own = quoted(`${home}/profiles/${profile}`)
    return `test -d ${own} && awk ${quoted(COMPARE)} ${quoted(home)} ${own}`
  }
  // Windows has no awk, so there the files must be the same to the byte.
  if (/["%!^]/.test(home)) return undefined
  const same = (file: string): string => `fc /b "${home}\\${file}" "${home}\\profiles\\${profile}\\${file}" >nul`
  return `${same('.env')} && ${same('config.yaml')} && echo sandboxed`
}

/** Whether a profile has the launch profile's sandbox, secrets, MCP servers and approval rules. */
export async function compareWithLaunch(socket: Socket, home: string, profile: string): Promise<Likeness> {
  const command = likenessCommand(home, profile)
  if (!command) return 'different'
  const verdict = (await call(socket, 'shell.exec', { command }, v.object({ stdout: text }))).stdout.trim()
  return verdict === 'alike' || verdict === 'sandboxed' ? verdict : 'different'
}
