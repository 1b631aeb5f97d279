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
  const verdict = (await runShell(socket, command)).stdout.trim()
  return verdict === 'alike' || verdict === 'sandboxed' ? verdict : 'different'
}
