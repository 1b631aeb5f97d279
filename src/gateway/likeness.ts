import { quoted, runShell } from './cli'
import type { Socket } from './transport'

/** `sandboxed`: alike, and their commands run in a sandbox that one backend would make them share. */
export type Likeness = 'alike' | 'sandboxed' | 'different'

/** The sections of config.yaml that a backend takes from its launch profile for everyone. */
const PROCESS_WIDE =
  'terminal|approvals|command_allowlist|mcp_servers|security|secrets|code_execution|browser|hooks|hooks_auto_accept|plugins|proxy'

/**
 * Reads two profile folders and prints one word. Hermes rewrites config.yaml in its own order, without comments or
 * quotes, even when it clones a profile; so each setting is filed under its path, +1 for one folder and -1 for the other.
 * It is no YAML parser, and errs one way only: what it does not understand (aliases, repeated or quoted keys) differs.
 */
const COMPARE = String.raw`
function next_line(file) {
  while ((getline line < file) > 0) {
    sub(/\r$/, "", line)
    if (line ~ /\r/) odd = 1
    if (line !~ /^([ \t]*(#|$)|---$)/) return 1
  }
}
function read(home, sign,  env, top, depth, at, key, value) {
  while (next_line(home "/.env")) {
    if (line ~ /TERMINAL_ENV/ && line !~ /=.?local/) boxed = 1
    env = env line "\n"
  }
  count[env] += sign
  while (next_line(home "/config.yaml")) {
    if (line ~ /^[A-Za-z_][A-Za-z0-9_]*:/) top = line; else if (line !~ /^[ -]/ || top == "") odd = 1
    if (top !~ /^(${PROCESS_WIDE}):/) continue
    if (line ~ /[:-] +[*&]/) odd = 1
    at = match(line, /[^ ]/)
    value = substr(line, at)
    if (match(value, /^[A-Za-z0-9_]+:( +|$)/)) {
      key = substr(value, 1, index(value, ":"))
      value = substr(value, RLENGTH + 1)
    } else { key = ""; at += 0.5 }
    while (depth && indent[depth] >= at) depth--
    if (key == "") key = ++items[sign, path[depth]]
    key = path[depth] "/" key
    path[++depth] = key
    indent[depth] = at
    if (seen[sign, key]++) odd = 1
    if (value ~ /^("[^"#]*"|[^ "\047#]*) *#/) sub(/(^| +)#.*/, "", value)
    if (value ~ /^"[a-z.][a-z_.]*"$/ && value !~ /true|false|null|"(yes|no|on|off)"/) gsub(/"/, "", value)
    if ((key value) == "/terminal:/backend:local" || (depth < 3 && value ~ /^(\[\]|\{\})?$/)) continue
    if ((key value) ~ /^.terminal.*(backend|env_type)/) boxed = 1
    count[key value] += sign
  }
}
BEGIN {
  read(ARGV[1], 1)
  read(ARGV[2], -1)
  for (setting in count) if (count[setting]) odd = 1
  print odd ? "different" : boxed ? "sandboxed" : "alike"
}`.replace(/\n +/g, '\n')

/** Prints one 32-bit checksum of all that `COMPARE` reads, and none of the text. */
function checksumCommand(home: string, profile: string): string {
  const own = `profiles/${profile}`
  const files = `.env config.yaml ${own}/.env ${own}/config.yaml`
  return `cd ${quoted(home)} && test -d ${own} || exit; cksum ${files} 2>/dev/null | cksum`
}

/** Windows has no awk, so there the files must be the same to the byte. */
function windowsCommand(home: string, profile: string): string {
  const same = (file: string): string => `fc /b "${home}\\${file}" "${home}\\profiles\\${profile}\\${file}" >nul`
  return `${same('.env')} && ${same('config.yaml')} && echo sandboxed`
}

/**
 * Tells whether a profile has the launch profile's sandbox, secrets, MCP servers and approval rules. Hermes spends as
 * long vetting `COMPARE` as it does on a turn, so a match stands for as long as the files' checksum does.
 */
export class Comparer {
  private readonly known = new Map<string, { checksum: string; likeness: Likeness }>()

  /** `home` is the launch profile's folder. */
  async compare(socket: Socket, home: string, profile: string): Promise<Likeness> {
    const run = async (command: string): Promise<string[]> =>
      (await runShell(socket, command)).stdout.trim().split('\n')
    if (!/^[\w-]+$/.test(profile)) return 'different'
    if (!home.startsWith('/')) {
      const same = !/["%!^]/.test(home) && (await run(windowsCommand(home, profile)))[0] === 'sandboxed'
      return same ? 'sandboxed' : 'different'
    }
    const sum = checksumCommand(home, profile)
    const known = this.known.get(profile)
    if (known && known.checksum === (await run(sum))[0]) return known.likeness

    const [checksum, likeness, after] = await run(`${sum}; awk ${quoted(COMPARE)} . profiles/${profile}; ${sum}`)
    if (likeness !== 'alike' && likeness !== 'sandboxed') return 'different'
    // Files that changed while they were being compared are compared again next time.
    if (checksum && checksum === after) this.known.set(profile, { checksum, likeness })
    return likeness
  }
}
