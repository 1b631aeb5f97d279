// @vitest-environment happy-dom
import { createElement as h, useEffect } from 'react'
import { afterEach, expect, it, vi } from 'vitest'
import { SimulatedHermes } from '../../gateway'
import { SimulatedDesktop } from '..'
import { mountShell } from './shell'

const cleanups: (() => void)[] = []
afterEach(() => {
  for (const cleanup of cleanups.splice(0)) cleanup()
})

function show(contribution) {
  const desktop = new SimulatedDesktop({ hermes: new SimulatedHermes() })
  desktop.load({ id: 'probe', register: (ctx) => ctx.register({ id: 'it', ...contribution }) })
  const { unmount } = mountShell(desktop, document.body.appendChild(document.createElement('div')))
  cleanups.push(unmount, () => desktop.close())
  return desktop
}

const click = (selector: string) => vi.waitFor(() => document.querySelector<HTMLElement>(selector)!.click())

it('mounts a sidebar pane on first view and keeps it mounted', async () => {
  const life: string[] = []
  function Pane() {
    useEffect(() => {
      life.push('mounted')
      return () => void life.push('unmounted')
    }, [])
    return h('p', { id: 'roster' })
  }
  const desktop = show({ area: 'panes', render: Pane, data: { dock: { pane: 'sessions', pos: 'center' } } })
  expect(life).toEqual([])
  await click('[data-tree-tab="probe:it"]')
  await vi.waitFor(() => expect(life).toEqual(['mounted']))
  expect(desktop.panes.visible('probe:it').get()).toBe(true)
  await click('[data-tree-tab="sessions"]')
  await vi.waitFor(() => expect(document.querySelector('[hidden] > #roster')).not.toBeNull())
  expect(life).toEqual(['mounted'])
})

it('completes a mention, sends it and shows the reply', async () => {
  const desktop = show({ area: 'composer.atCompletions', data: { provide: () => [{ insert: '@ada' }] } })
  desktop.composer.text.set('ask @a')
  await click('[role=option]')
  await click('[aria-label="Send to Hermes"]')
  await vi.waitFor(() => expect(document.querySelector('[data-role=assistant]')?.textContent).toBe('echo: ask @ada'))
})

it('runs a command from the palette', async () => {
  const run = vi.fn()
  show({ area: 'palette', data: { id: 'new', label: 'New Agent', run } })
  window.dispatchEvent(new KeyboardEvent('keydown', { key: 'k', ctrlKey: true }))
  await click('[role=dialog] [role=option]')
  expect(run).toHaveBeenCalledOnce()
})
