import { chmodSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { afterAll, beforeAll, expect, it, vi } from 'vitest'
import { Comparer } from '../../src/gateway/likeness'
import { connectTo } from '../contract/rig'
import { type Hermes, startHermes } from './hermes'
import { describeLive } from './suite'

const SECRET_SKILL = `---
name: vault
description: Opens the vault
required_environment_variables:
  - name: VAULT_KEY
    prompt: The vault key
---
Open it.
`

describeLive('each bot stays itself', () => {
  let hermes: Hermes
  let sandbox: string
  const sandboxed = () => readFileSync(join(sandbox, 'docker.log'), 'utf8')
  beforeAll(async () => {
    // A stand-in for Docker that notes what it is asked to run, and runs none of it.
    sandbox = mkdtempSync(join(tmpdir(), 'sandbox-'))
    const docker = join(sandbox, 'docker')
    writeFileSync(docker, '#!/bin/sh\necho "$@" >> "$0.log"\n[ "$1" = run ] && echo container\nexit 0\n')
    chmodSync(docker, 0o755)
    hermes = await startHermes({
      env: { HERMES_DOCKER_BINARY: docker },
      profiles: [
        'plain',
        'twin',
        'changeling',
        'locksmith',
        { name: 'boxed', config: { terminal: { backend: 'docker' } } },
        { name: 'keeper', env: { PRIVATE_NOTE: 'quince' } },
        { name: 'keyed', env: { MY_KEY: 'its-own-key' }, config: { model: { api_key: ['$', '{MY_KEY}'].join('') } } },
      ],
      // Runs what stands between backticks in the prompt, and answers with the output.
      script({ prompt, toolResults }) {
        const command = /`(.*)`/.exec(prompt)?.[1]
        const tool = command ? { name: 'terminal', args: { command } } : { name: 'skill_view', args: { name: 'vault' } }
        return toolResults[0] ?? (command || prompt.includes('vault') ? { tool } : 'Hello.')
      },
    })
  })
  afterAll(async () => {
    await hermes.close()
    rmSync(sandbox, { recursive: true })
  })

  const run = async (say, profile: string, command: string) => (await say(profile, `\`${command}\``).result).text

  it('runs a bot that is like the launch profile without starting a backend, where the gateway allows', async () => {
    const { say, connection } = connectTo(hermes.connect)
    await run(say, 'plain', `touch ${hermes.path('plain-was-here')}`)
    expect(hermes.exists('plain-was-here')).toBe(true)
    expect(hermes.backends.has('plain')).toBe(!(await connection.kind()).sharesWhenAlike)
  })

  it('finds a clone alike, though Hermes rewrites its settings', async () => {
    const { connection } = connectTo(hermes.connect)
    await hermes.cli('profile', 'create', 'clone', '--clone-from', 'default', '--no-alias')
    await hermes.cli('-p', 'clone', 'tools', 'disable', 'web')
    const comparer = new Comparer()
    const compare = () => comparer.compare(connection.transport.main, hermes.dir, 'clone')
    // The second goes by the checksum, which Hermes' shell guard must let through too.
    expect([await compare(), await compare()]).toEqual(['alike', 'alike'])
  })

  it('never runs a sandboxed bot’s command on the host', async () => {
    const { say } = connectTo(hermes.connect)
    await run(say, 'boxed', `touch ${hermes.path('boxed-was-here')}`)
    expect(sandboxed()).toContain('boxed-was-here')
    expect(hermes.exists('boxed-was-here')).toBe(false)
  })

  it('honours a sandbox that was switched on between two turns', async () => {
    const { say, connection } = connectTo(hermes.connect)
    if ((await connection.kind()).sharesWhenAlike) expect(await run(say, 'changeling', 'echo free')).toContain('free')
    await hermes.cli('-p', 'changeling', 'config', 'set', 'terminal.backend', 'docker')
    await run(say, 'changeling', `touch ${hermes.path('changeling-was-here')}`)
    expect(sandboxed()).toContain('changeling-was-here')
    expect(hermes.exists('changeling-was-here')).toBe(false)
  })

  it('calls the provider with the bot’s own key', async () => {
    const { say } = connectTo(hermes.connect)
    await say('keyed', 'hi').result
    await say('plain', 'hi').result
    expect(hermes.model.calls.slice(-2).map((call) => call.apiKey === 'its-own-key')).toEqual([true, false])
  })

  it('keeps one bot’s private secret from another', async () => {
    const { say } = connectTo(hermes.connect)
    expect(await run(say, 'keeper', 'export LEFT_BEHIND=$PRIVATE_NOTE; echo mine:$PRIVATE_NOTE')).toContain(
      'mine:quince',
    )
    expect(await run(say, 'twin', 'echo theirs:$PRIVATE_NOTE$LEFT_BEHIND.')).toContain('theirs:.')
  })

  it('offers no Always where it would hold for other bots', async () => {
    const { say, connection } = connectTo(hermes.connect)
    const offered = async (profile: string) => {
      const turn = say(profile, '`rm -rf ./nothing-here`')
      const request: any = await vi.waitUntil(() => turn.progress.value.requests[0], { timeout: 60_000 })
      await turn.answer(request.id, ['deny'])
      await turn.result
      return request.choices.includes('always')
    }
    expect(await offered('keeper')).toBe(true)
    expect(await offered('twin')).toBe(!(await connection.kind()).sharesWhenAlike)
  })

  it('takes a secret only on the bot’s own backend', async () => {
    const { say, connection } = connectTo(hermes.connect)
    hermes.write('profiles/locksmith/skills/vault/SKILL.md', SECRET_SKILL)
    if ((await connection.kind()).sharesWhenAlike) {
      expect(await say('locksmith', 'open the vault').result).toMatchObject({
        reason: expect.stringContaining('secret'),
      })
    }
    const turn = say('locksmith', 'open the vault now')
    const request = await vi.waitUntil(() => turn.progress.value.requests[0], { timeout: 60_000 })
    await turn.answer(request.id, ['damson'])
    expect(await turn.result).toMatchObject({ outcome: 'replied' })
    expect(hermes.read('profiles/locksmith/.env')).toContain('damson')
    expect(await run(say, 'twin', 'echo theirs:$VAULT_KEY.')).toContain('theirs:.')
  })
})
