import { expect, it, vi } from 'vitest'
import { SimulatedHermes } from '../gateway'
import { finish, pass, withFakeTimers } from '../gateway/harness'
import { SimulatedDesktop } from '.'

withFakeTimers()

function load(register) {
  const desktop = new SimulatedDesktop({ hermes: new SimulatedHermes() })
  desktop.load({ id: 'probe', register: (ctx) => register(ctx, desktop.sdk.host) })
  return desktop
}

it('removes contributions on unload, but not subscriptions or workspace tabs', () => {
  const desktop = load((ctx, host) => {
    ctx.register({ id: 'pane', area: 'panes' })
    host.onEvent('*', () => {})
    host.state.profile.listen(() => {})
    host.openWorkspace('room', { render: () => null })
  })
  desktop.unload()
  expect(desktop.leftovers()).toEqual({ eventSubscriptions: 1, atomListeners: 1, contributions: 1, heldSockets: 0 })
  expect(desktop.panes.workspaces).toMatchObject([{ id: 'plugin-workspace:room' }])
})

it('chains middleware in order, skips one that throws, and keeps a cancelled draft', async () => {
  const desktop = load((ctx) => {
    const add = (order, handler) => ctx.register({ id: order, order, area: 'composer.middleware', data: { handler } })
    add(2, ({ text }) => (text.startsWith('stop') ? null : { text: `${text} 2` }))
    add(1, async ({ text }) => ({ text: `${text} 1` }))
    add(0, () => Promise.reject(new Error('broken')))
  })
  await finish(desktop.composer.send('hi'))
  await pass()
  expect(desktop.chat.view.get().messages.map(({ text }) => text)).toEqual(['hi 1 2', 'echo: hi 1 2'])
  expect(await desktop.composer.send('stop')).toBeNull()
  expect([desktop.composer.text.get(), desktop.errors.length]).toEqual(['stop', 2])
})

it('runs commands and keybinds, and notifies only while the user is away', () => {
  const desktop = load((ctx) => {
    const run = vi.fn(() => ctx.os.notify({ title: `Run ${run.mock.calls.length}` }))
    ctx.register({ id: 'a', area: 'palette', data: { id: 'a', label: 'Ping', run } })
    ctx.register({ id: 'b', area: 'keybinds', data: { id: 'b', defaults: ['mod+p'], run } })
  })
  desktop.runCommand('Ping')
  desktop.away = true
  desktop.pressKey('mod+p')
  expect(desktop.osNotifications).toEqual([{ title: 'Run 2' }])
})
