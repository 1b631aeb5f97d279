import { spawnSync } from 'node:child_process'
import { afterAll, beforeAll, describe, expect, it, onTestFinished, vi } from 'vitest'
import { type Hermes, startHermes } from './hermes'
import type { Socket } from './socket'
import { describeLive } from './suite'

describe('isolate.sh', () => {
  it('passes input, output and the exit code through', () => {
    const run = spawnSync('test/live/isolate.sh', ['sh', '-c', 'cat; exit 7'], { input: 'hello', encoding: 'utf8' })
    expect(run).toMatchObject({ stdout: 'hello', status: 7 })
  })

  it('ends what the command left running', () => {
    // A survivor would hold the output pipe open until the timeout.
    const run = spawnSync('test/live/isolate.sh', ['sh', '-c', 'sleep 600 &'], { timeout: 60_000 })
    expect([run.error, run.status]).toEqual([undefined, 0])
  })
})

describeLive('the live rig', () => {
  let hermes: Hermes
  let socket: Socket

  beforeAll(async () => {
    hermes = await startHermes({ profiles: [{ name: 'ada', soul: 'You count things.', apiKey: 'ada-key' }] })
    socket = await hermes.connect('ada')
  })
  afterAll(() => hermes.close())

  async function submit(text: string) {
    const { session_id } = await socket.request('session.create')
    const firstDelta = socket.next('message.delta', session_id)
    const outcome = socket.next('message.complete', session_id).then((event) => event.payload)
    await socket.request('prompt.submit', { session_id, text })
    return { session_id, firstDelta, outcome }
  }

  it('refuses to start Hermes outside isolation', async () => {
    vi.stubEnv('MUSTER_ISOLATED', '1')
    onTestFinished(() => void vi.unstubAllEnvs())
    await expect(startHermes()).rejects.toThrow('isolate.sh')
  })

  it('plays a turn with a tool, and keeps side calls apart', async () => {
    hermes.model.script = ({ toolResults }) =>
      toolResults.length
        ? { text: 'It is done.', tokens: { input: 30, output: 4 } }
        : { tool: { name: 'terminal', args: { command: 'echo $((6 * 7))' } }, tokens: { input: 20, output: 1 } }
    const { outcome } = await submit('Multiply')

    expect(await outcome).toMatchObject({ text: 'It is done.', usage: { input: 50, output: 5 } })
    const [first, second] = hermes.model.calls
    expect(hermes.model.calls).toHaveLength(2)
    expect(first).toMatchObject({ profile: 'ada', prompt: 'Multiply', apiKey: 'ada-key', toolResults: [] })
    expect(first.system).toContain('You count things.')
    expect(second.toolResults).toEqual([expect.stringContaining('42')])
    expect([first.arrivedAt, first.firstTokenAt, first.endedAt, second.arrivedAt]).toSatisfy((times: number[]) =>
      times.every((time, index) => time > (times[index - 1] ?? 0)),
    )
    await expect.poll(() => hermes.model.sideCalls.map(({ kind }) => kind), { timeout: 30_000 }).toEqual(['title'])
  })

  it('holds a stream open until the turn is interrupted', async () => {
    hermes.model.script = () => ({ text: 'Thinking it over', hold: new Promise(() => {}) })
    const { session_id, firstDelta, outcome } = await submit('Ponder')
    await firstDelta
    await socket.request('session.interrupt', { session_id })
    expect(await outcome).toMatchObject({ status: 'interrupted' })
  })

  it('fails as a provider would', async () => {
    hermes.model.script = () => ({ error: { status: 401, message: 'Key revoked' } })
    const { outcome } = await submit('Hello')
    expect(await outcome).toMatchObject({ status: 'error', text: expect.stringContaining('Key revoked') })
  })

  it('leaves a dangerous command to the user', async () => {
    hermes.model.script = ({ toolResults }) =>
      toolResults.length ? 'Left alone.' : { tool: { name: 'terminal', args: { command: 'rm -rf ./drafts' } } }
    const asked = socket.next('approval.request')
    const { session_id, outcome } = await submit('Tidy up')
    const { request_id, command } = (await asked).payload
    expect(command).toBe('rm -rf ./drafts')
    await socket.request('approval.respond', { session_id, request_id, choice: 'deny' })
    expect(await outcome).toMatchObject({ text: 'Left alone.' })
  })

  it('writes profiles that Hermes reads', async () => {
    hermes.addProfile({ name: 'bea', description: 'Writes things' })
    expect(await hermes.cli('profile', 'describe', 'bea')).toMatchObject({ code: 0, stdout: 'Writes things\n' })
  })

  it('restarts a backend at the same address', async () => {
    const backend = await hermes.backend('ada')
    const { address } = backend
    await backend.restart()
    await expect(socket.request('session.list')).rejects.toThrow()
    expect(backend.address).toEqual(address)
    socket = await backend.connect()
    await expect(socket.request('no.such.method')).rejects.toMatchObject({ code: -32601 })
  })
})
