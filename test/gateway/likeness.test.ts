import { spawnSync } from 'node:child_process'
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { describe, expect, it, onTestFinished } from 'vitest'
import { compareWithLaunch } from '../../src/gateway/likeness'

type Files = { env?: string; config?: string }

/** Runs the real command in a real shell, and gives the verdict and all that the gateway would have sent back. */
async function compare(launch: Files, bot: Files | undefined) {
  const home = mkdtempSync(join(tmpdir(), "it's $(a) home "))
  onTestFinished(() => rmSync(home, { recursive: true }))
  for (const [folder, files] of [
    [home, launch],
    [join(home, 'profiles/ada'), bot],
  ] as const) {
    if (!files) continue
    mkdirSync(folder, { recursive: true })
    if (files.env !== undefined) writeFileSync(join(folder, '.env'), files.env)
    if (files.config !== undefined) writeFileSync(join(folder, 'config.yaml'), files.config)
  }
  let output = ''
  const request = async (_: string, { command }: any) => {
    const { status, stdout, stderr } = spawnSync('sh', ['-c', command], { encoding: 'utf8' })
    output = stdout + stderr
    return { code: status, stdout, stderr }
  }
  return { verdict: await compareWithLaunch({ request } as any, home, 'ada'), output }
}

const LOCAL = 'terminal:\n  backend: local\n'
const DOCKER = 'terminal:\n  backend: docker\n'

const servers = (a: number, b: number) => `mcp_servers:\n  a:\n    key: ${a}\n  b:\n    key: ${b}\n`

describe.skipIf(process.platform === 'win32')('comparing a profile with the launch profile', () => {
  it.each<[string, Files, Files]>([
    ['neither has any file', {}, {}],
    [
      'only the model differs',
      { config: `model:\n  default: a\n${LOCAL}` },
      { config: `model:\n  default: b\n${LOCAL}` },
    ],
    ['one spells out the default sandbox', { config: 'terminal:\n  backend: "local"  # on this computer\n' }, {}],
    ['one has empty sections', { config: 'command_allowlist: []\nmcp_servers: {}\n' }, {}],
    [
      'comments and line ends differ',
      { env: '# keys\r\nA=1\r\n\r\n', config: LOCAL.replaceAll('\n', '\r\n') },
      { env: 'A=1' },
    ],
    [
      'Hermes has rewritten one of them',
      {
        config:
          'terminal:  # Mine\n  cwd: "."  # "." is here\n  timeout: 180   # s\nmcp_servers:\n  a:\n    args:\n      - x\n      - y\n',
      },
      {
        config:
          'mcp_servers:\n  a:\n    args:\n    - x\n    - y\nplugins:\n  enabled: []\nterminal:\n  timeout: 180\n  cwd: .\n',
      },
    ],
  ])('finds them alike when %s', async (_, launch, bot) => {
    expect((await compare(launch, bot)).verdict).toBe('alike')
  })

  it.each<[string, Files, Files | undefined]>([
    ['the bot has a secret of its own', { env: 'A=1\n' }, { env: 'A=1\nB=2\n' }],
    ['the launch profile has a secret of its own', { env: 'A=1\nB=2\n' }, { env: 'A=1\n' }],
    ['a key has another value', { env: 'A=1\n' }, { env: 'A=2\n' }],
    ['the bot is sandboxed', { config: LOCAL }, { config: DOCKER }],
    ['the launch profile is sandboxed', { config: DOCKER }, {}],
    ['the sandbox is set in flow style', {}, { config: 'terminal: {backend: docker}\n' }],
    ['the section’s key is quoted', {}, { config: '"terminal":\n  backend: docker\n' }],
    ['the file starts with a byte order mark', {}, { config: `\ufeff${DOCKER}` }],
    ['the whole file is indented', {}, { config: '  terminal:\n    backend: docker\n' }],
    ['the file is JSON', {}, { config: '{"terminal": {"backend": "docker"}}' }],
    ['the file has old Mac line ends', {}, { config: `# mine\r${DOCKER.replaceAll('\n', '\r')}` }],
    [
      'a section is an alias',
      { config: 'x: &t {backend: local}\nterminal: *t\n' },
      { config: 'x: &t {backend: ssh}\nterminal: *t\n' },
    ],
    ['one may always run a command', { config: 'command_allowlist:\n- recursive delete\n' }, {}],
    ['approvals are off for one', {}, { config: 'approvals:\n  mode: "off"\n' }],
    ['one has an MCP server', {}, { config: 'mcp_servers:\n  notes:\n    command: notes\n' }],
    ['two servers have swapped keys', { config: servers(1, 2) }, { config: servers(2, 1) }],
    ['a list is in another order', { config: 'hooks:\n- a\n- b\n' }, { config: 'hooks:\n- b\n- a\n' }],
    ['values differ after a hash sign', { config: 'proxy:\n  key: a#1\n' }, { config: 'proxy:\n  key: a#2\n' }],
    [
      'quoted values differ after a hash sign',
      { config: "proxy:\n  key: 'a #1'\n" },
      { config: "proxy:\n  key: 'a #2'\n" },
    ],
    ['a repeated key ends differently', { config: LOCAL + DOCKER }, { config: DOCKER + LOCAL }],
    ['the profile does not exist', {}, undefined],
  ])('finds them different when %s', async (_, launch, bot) => {
    expect((await compare(launch, bot)).verdict).toBe('different')
  })

  it.each<Files>([{ config: DOCKER }, { env: 'TERMINAL_ENV=ssh\n' }])(
    'keeps two equal sandboxes apart: %o',
    async (files) => {
      expect((await compare(files, files)).verdict).toBe('sandboxed')
    },
  )

  it('lets nothing but the verdict leave the gateway', async () => {
    expect((await compare({ env: 'KEY=quince\n' }, { env: 'KEY=damson\n' })).output).toBe('different\n')
  })
})
