import { expect, it, vi } from 'vitest'
import { bundle, loaderProblems } from '../build.mjs'

it('lets the host’s modules through', () => {
  expect(loaderProblems('import*as a from"@hermes/plugin-sdk";import*as b from"react";Array.from("x")')).toEqual([])
})

it.each(['label:"Clone from",x:"y"', 'import("react-dom")', `a="Could not import 'x'"`])('refuses %s', (source) => {
  expect(loaderProblems(source)).toEqual([expect.stringContaining('import')])
})

it('counts bytes, not characters, against the size limit', () => {
  expect(loaderProblems('é'.repeat(256 * 1024))).toEqual([expect.stringContaining('limit')])
})

it('builds a module that makes nothing until it is registered, so that unloading can free everything', async () => {
  const { source } = await bundle()
  const made = vi.spyOn(Intl, 'ListFormat')
  const alone = source.replace(/"(@hermes\/plugin-sdk|react)"/g, '"data:text/javascript,"')
  const { default: plugin } = await import(`data:text/javascript;base64,${btoa(alone)}`)
  expect(plugin).toMatchObject({ id: 'muster', name: 'Muster', register: expect.any(Function) })
  expect(made).not.toHaveBeenCalled()
  // There is no window here, so it gets no further than setting up its modules.
  expect(() => plugin.register({})).toThrow()
  expect(made).toHaveBeenCalled()
}, 30_000)
