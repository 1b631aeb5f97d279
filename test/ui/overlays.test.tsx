// @vitest-environment happy-dom
import { fireEvent, screen, waitFor } from '@testing-library/preact'
import { afterEach, beforeEach, expect, it, vi } from 'vitest'
import { Button } from '../../src/ui/button'
import { Dialog } from '../../src/ui/dialog'
import { Field, TextInput } from '../../src/ui/field'
import { createOverlays } from '../../src/ui/overlays'

let overlays
beforeEach(() => {
  overlays = createOverlays()
})
afterEach(() => {
  overlays.dispose()
  expect(document.body.innerHTML).toBe('')
})
const question = { title: 'Delete Ada?', body: 'Her chats go too.', action: 'Delete', danger: true }
const press = (key) => fireEvent.keyDown(document.activeElement!, { key })
const focusIsOn = (text) => waitFor(() => expect(document.activeElement?.textContent).toBe(text))

it('confirms only on the action', async () => {
  const answers = [() => fireEvent.click(screen.getByText('Delete')), () => press('Escape'), () => overlays.dispose()]
  const results: boolean[] = []
  for (const answer of answers) {
    const asked = overlays.confirm(question)
    answer()
    results.push(await asked)
  }
  expect(results).toEqual([true, false, false])
})

it('keeps Escape from Desktop only while something is open', () => {
  const desktop = vi.fn()
  addEventListener('keydown', desktop, true)
  overlays.confirm(question)
  press('Escape')
  expect(desktop).not.toHaveBeenCalled()
  press('Escape')
  expect(desktop).toHaveBeenCalledOnce()
  removeEventListener('keydown', desktop, true)
})

it.each([false, true])('submits unless busy (%s), and never on an input method’s Enter', (busy) => {
  const onSubmit = vi.fn()
  overlays.dialog((close) => (
    <Dialog title="New" onClose={close} onSubmit={onSubmit} footer={<Button type="submit" busy={busy} />}>
      <Field label="Name">
        <TextInput value="" onValue={() => {}} />
      </Field>
    </Dialog>
  ))
  const name = screen.getByLabelText('Name')
  expect(fireEvent.keyDown(name, { key: 'Enter', isComposing: true })).toBe(false)
  expect(fireEvent.keyDown(name, { key: 'Enter', keyCode: 229 })).toBe(false)
  expect(fireEvent.keyDown(name, { key: 'Enter' })).toBe(true)
  fireEvent.submit(name.closest('form')!)
  expect(onSubmit).toHaveBeenCalledTimes(busy ? 0 : 1)
})

it('shows a dialog that throws as an error, and tries again', async () => {
  const logged = vi.spyOn(console, 'error').mockImplementation(() => {})
  let broken = true
  overlays.dialog((close) => {
    if (broken) throw new Error('no roster')
    return <Dialog title="Mended" onClose={close} />
  })
  await screen.findByText(/no roster/)
  broken = false
  fireEvent.click(screen.getByText('Try again'))
  await screen.findByText('Mended')
  logged.mockRestore()
})

it('works a menu by keyboard', async () => {
  const run = vi.fn()
  overlays.menu(document.body, [
    { label: 'Open' },
    'separator',
    { label: 'Move', items: [{ label: 'Team', run }] },
    { label: 'Delete', disabled: ' Not this one', run },
  ])
  await focusIsOn('Open')
  press('ArrowUp')
  await focusIsOn('Delete Not this one')
  fireEvent.click(document.activeElement!)
  expect(run).not.toHaveBeenCalled()
  for (const [key, label] of [
    ['m', 'Move'],
    ['ArrowRight', 'Team'],
    ['ArrowLeft', 'Move'],
    ['ArrowRight', 'Team'],
  ]) {
    press(key)
    await focusIsOn(label)
  }
  fireEvent.click(document.activeElement!)
  expect(run).toHaveBeenCalledOnce()
  expect(screen.queryByRole('menu')).toBeNull()
})
