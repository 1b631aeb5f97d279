import { spawnSync } from 'node:child_process'
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { describe, expect, it, onTestFinished } from 'vitest'
import { Comparer } from '../../src/gateway/likeness'

type Files = { env?: string; config?: string }

/** Two profiles on disk, and a gateway that runs the real commands in a real shell. */
function gatewayWith(launch: Files, bot: Files | undefined) {
  const home = mkdtempSync(join(tmpdir(), "it's $(a) home "))
  onTestFinished(() => rmSync(home, { recursive: true }))
  const folders = { launch: home, bot: join(home, 'profiles/ada') }
  const write = (whose: keyof typeof folders, { env, config }: Files) => {
    mkdirSync(folders[whose], { recursive: true })
    if (env !== undefined) writeFileSync(join(folders[whose], '.env'), env)
    if (config !== undefined) writeFileSync(join(folders[whose], 'config.yaml'), config)
  }
  write('launch', launch)
  if (bot) write('bot', bot)
  const comparer = new Comparer()
  const gateway = {
    folders,
    write,
    /** Shell text that runs before each command, to replace a program with a function. */
    prelude: '',
    commands: [] as string[],
    output: '',
    verdict: () => comparer.compare({ request } as any, home, 'ada'),
  }
  const request = async (_: string, { command }: any) => {
    const { status, stdout, stderr } = spawnSync('sh', ['-c', gateway.prelude + command], { encoding: 'utf8' })
    gateway.commands.push(command)
    gateway.output = stdout + stderr
    return { code: status, stdout, stderr }
  }
  return gateway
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
    expect(await gatewayWith(launch, bot).verdict()).toBe('alike')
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
    expect(await gatewayWith(launch, bot).verdict()).toBe('different')
  })

  it.each<Files>([{ config: DOCKER }, { env: 'TERMINAL_ENV=ssh\n' }])(
    'keeps two equal sandboxes apart: %o',
    async (files) => {
      expect(await gatewayWith(files, files).verdict()).toBe('sandboxed')
    },
  )

  it('lets nothing but the verdict and a checksum leave the gateway', async () => {
    const gateway = gatewayWith({ env: 'KEY=quince\n' }, { env: 'KEY=damson\n' })
    await gateway.verdict()
    expect(gateway.output).toMatch(/^(\d+ \d+)\ndifferent\n\1\n$/)
  })

  describe('again', () => {
    const SAME = { env: 'KEY=quince\n', config: 'approvals:\n  timeout: 10\n' }

    it('takes one short command while nothing has changed', async () => {
      const gateway = gatewayWith(SAME, SAME)
      expect([await gateway.verdict(), await gateway.verdict()]).toEqual(['alike', 'alike'])
      expect(gateway.commands).toHaveLength(2)
      expect(gateway.commands[1]!.length).toBeLessThan(300)
    })

    it.each(
      (['launch', 'bot'] as const).flatMap((whose) =>
        [{ env: 'KEY=damson\n' }, { config: 'approvals:\n  timeout: 99\n' }].map((change) => ({ whose, change })),
      ),
    )('sees a change of the same length to $change in the $whose profile', async ({ whose, change }) => {
      const gateway = gatewayWith(SAME, SAME)
      expect(await gateway.verdict()).toBe('alike')
      gateway.write(whose, change)
      expect(await gateway.verdict()).toBe('different')
      gateway.write(whose, SAME)
      expect(await gateway.verdict()).toBe('alike')
    })

    it('sees that the bot has gone', async () => {
      const gateway = gatewayWith({}, {})
      expect(await gateway.verdict()).toBe('alike')
      rmSync(gateway.folders.bot, { recursive: true })
      expect(await gateway.verdict()).toBe('different')
    })

    it('keeps no verdict on files that changed while they were compared', async () => {
      const gateway = gatewayWith(SAME, { ...SAME, env: 'KEY=damson\n' })
      gateway.prelude = 'awk() { cp .env profiles/ada/.env; command awk "$@"; }\n'
      expect(await gateway.verdict()).toBe('alike')
      gateway.prelude = ''
      gateway.write('bot', { env: 'KEY=damson\n' })
      expect(await gateway.verdict()).toBe('different')
    })
  })
})
