// @vitest-environment happy-dom
import { expect, it } from 'vitest'
import { KIND_NAMES, launch, machine, until } from '../harness/muster'
import { ask } from '../harness/room'

it.each(KIND_NAMES)('reports each connection’s version and protocol, and nothing private, on %s', async (kind) => {
  const lab = machine()
  lab.goOffline()
  const profiles = { ada: { env: { KEY: 'quince' } }, bob: {} }
  const muster = await launch({ kind, profiles, connections: [{ id: 'lab', label: 'lab.example', hermes: lab }] })
  await ask(await muster.room(['ada', 'bob']), '@ada damson')
  muster.desktop.runCommand('Muster: Diagnostics')
  const report = () => document.querySelector<HTMLTextAreaElement>('[aria-label=Report]')!.value
  await until(() => !report().includes('asking'))
  const [, first, second] = report().split('\n\n')
  expect(first).toMatch(new RegExp(`Hermes: 0\\.\\d+\\.\\d+\n  State: ready\n  Protocol: ${kind}\n  Bots: 3`))
  expect(second).toContain('Hermes: unknown\n  State: offline')
  expect(report()).not.toMatch(/quince|damson|lab\.example|ada\b|\/home/)
})
