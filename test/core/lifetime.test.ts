import { expect, it, vi } from 'vitest'
import { Lifetime } from '../../src/core/lifetime'

it('ends a child with its parent, and at once if the parent has ended', () => {
  const parent = new Lifetime()
  const child = parent.child()
  parent.dispose()
  expect([child.ended, parent.child().ended]).toEqual([true, true])
})

it('holds nothing of a child that has ended', () => {
  const parent = new Lifetime()
  const child = parent.child()
  child.dispose()
  const lookedAt = vi.fn()
  Object.defineProperty(child, 'ended', { set: lookedAt })
  parent.dispose()
  expect(lookedAt).not.toHaveBeenCalled()
})
