import { expect, it } from 'vitest'
import { loaderProblems } from '../build.mjs'

it('lets the host’s modules through', () => {
  expect(loaderProblems('import*as a from"@hermes/plugin-sdk";import*as b from"react";Array.from("x")')).toEqual([])
})

it.each(['label:"Clone from",x:"y"', 'import("react-dom")', `a="Could not import 'x'"`])('refuses %s', (source) => {
  expect(loaderProblems(source)).toEqual([expect.stringContaining('import')])
})

it('counts bytes, not characters, against the size limit', () => {
  expect(loaderProblems('é'.repeat(256 * 1024))).toEqual([expect.stringContaining('limit')])
})
