// @vitest-environment happy-dom
import { act, render } from '@testing-library/preact'
import { afterEach, beforeEach, expect, it, vi } from 'vitest'
import { Age, Clock } from '../../src/ui/time'

beforeEach(
  () => void vi.useFakeTimers({ now: new Date(2030, 5, 15, 12), toFake: ['Date', 'setInterval', 'clearInterval'] }),
)
afterEach(() => void vi.useRealTimers())

it('ages on one timer, which goes with the last reader', async () => {
  const view = render(
    <p>
      {[0, 59, 1440, Number.NaN].map((minutes) => (
        <Age at={Date.now() - minutes * 60_000} />
      ))}
    </p>,
  )
  expect(view.container.textContent).toBe('now59m1d')
  expect(vi.getTimerCount()).toBe(1)
  await act(() => void vi.advanceTimersByTime(60_000))
  expect(view.container.textContent).toBe('1m1h1d')
  view.unmount()
  expect(vi.getTimerCount()).toBe(0)
})

it('adds the date once the day is over', async () => {
  const view = render(<Clock at={Date.now()} />)
  const day = new Date().toLocaleDateString(undefined, { month: 'short', day: 'numeric' })
  expect(view.container.textContent).not.toContain(day)
  await act(() => void vi.advanceTimersByTime(13 * 3_600_000))
  expect(view.container.textContent).toContain(day)
  view.unmount()
})
