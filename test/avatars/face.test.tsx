// @vitest-environment happy-dom
import { cleanup, fireEvent, render, screen } from '@testing-library/preact'
import { afterEach, expect, it, vi } from 'vitest'
import { drawBlobsWith } from '../../src/avatars/blob'
import { Face } from '../../src/avatars/face'
import { defaultLook } from '../../src/avatars/look'
import { LookPicker } from '../../src/avatars/look-picker'

afterEach(() => {
  cleanup()
  vi.useRealTimers()
  vi.unstubAllGlobals()
})

it('gives a profile the look that Bot Mode gives it', () => {
  expect(defaultLook('default')).toEqual({ shape: 'squircle', color: '#8b5cf6' })
  expect(defaultLook('ada')).toEqual({ shape: 'triangle', color: 'hsl(294 68% 58%)' })
})

it('draws an unknown shape as the profile’s classic one', () => {
  const path = (shape) =>
    render(<Face look={{ shape, color: 'red' }} size={16} seed="ada" />)
      .container.querySelector('path')
      ?.getAttribute('d')
  expect(path('constructor')).toBe(path(defaultLook('ada').shape))
  expect(path('drop')).not.toBe(path('constructor'))
})

it('blinks only faces on screen, on one timer, and leaves nothing behind', () => {
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] })
  let report
  const disconnect = vi.fn()
  vi.stubGlobal('IntersectionObserver', function observer(callback) {
    report = callback
    return { observe() {}, unobserve() {}, disconnect }
  })
  const view = render(
    <p>
      {['a', 'b', 'c'].map((seed) => (
        <Face look={defaultLook(seed)} size={16} seed={seed} />
      ))}
    </p>,
  )
  expect(vi.getTimerCount()).toBe(0)
  const face = view.container.querySelectorAll('.mu-face')[1]!
  face.checkVisibility = () => true
  report([{ target: face, isIntersecting: true }])
  vi.advanceTimersToNextTimer()
  expect([...view.container.querySelectorAll('[data-blink]')]).toEqual([face])
  vi.advanceTimersToNextTimer()
  expect(view.container.querySelector('[data-blink]')).toBeNull()
  expect(vi.getTimerCount()).toBe(1)
  view.unmount()
  expect(vi.getTimerCount()).toBe(0)
  expect(disconnect).toHaveBeenCalledOnce()
})

it('changes the colour and keeps a shape that it does not offer', () => {
  const onChange = vi.fn()
  render(<LookPicker look={{ shape: 'sigil-3', color: '#ef4444' }} seed="ada" onChange={onChange} />)
  fireEvent.click(screen.getByRole('radio', { name: 'teal' }))
  expect(onChange.mock.calls).toEqual([[{ shape: 'sigil-3', color: '#14b8a6' }]])
})

it.each([
  ['blobatar', 'ada', undefined],
  ['blobatar:x1', 'x1', undefined],
  ['blobatar:x1:sun', 'x1', { shape: 0.965 }],
  ['blobatar::round', 'ada', { shape: 0.11 }],
  ['blobatar::constructor', 'ada', undefined],
])('asks Desktop once for the blob face %s', (shape, seed, traits) => {
  const draw = vi.fn(() => '<svg/>')
  drawBlobsWith(draw)
  const face = <Face look={{ shape, color: 'red' }} size={16} seed="ada" />
  render(face)
  expect(render(face).container.querySelector('img')?.src).toBe('data:image/svg+xml,%3Csvg%2F%3E')
  expect(draw.mock.calls).toEqual([[seed, { size: 100, traits }]])
})
