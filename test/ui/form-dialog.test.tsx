// @vitest-environment happy-dom
import { cleanup, fireEvent, render, screen, waitFor } from '@testing-library/preact'
import { afterEach, expect, it, vi } from 'vitest'
import { FormDialog } from '../../src/ui/form-dialog'

afterEach(cleanup)

function show(props = {}) {
  let fail = (_: Error) => {}
  const submit = vi.fn(() => new Promise((_, reject) => (fail = reject)))
  const close = vi.fn()
  render(
    <FormDialog title="Form" action="Save" {...{ submit, close, ...props }}>
      Body
    </FormDialog>,
  )
  return { submit, close, fail: (reason: string) => fail(new Error(reason)) }
}
const press = (name: string) => fireEvent.click(screen.getByRole('button', { name }))
const send = () => fireEvent.submit(document.querySelector('form')!)

it('cannot be closed while it saves, and then shows why that failed', async () => {
  const { close, fail } = show()
  send()
  press('Close')
  fail('The disk is full.')
  expect((await screen.findByRole('alert')).textContent).toBe('The disk is full.')
  expect(close).not.toHaveBeenCalled()
  press('Cancel')
  expect(close).toHaveBeenCalledOnce()
})

it('lets a long task that reports its progress go on alone', () => {
  const { close } = show({ progress: 'Ada…' })
  send()
  press('Hide')
  expect(close).toHaveBeenCalledOnce()
})

it('asks before it drops what was typed', async () => {
  const { close } = show({ unsaved: true })
  press('Close')
  fireEvent.click(screen.getAllByRole('button', { name: 'Cancel' }).at(-1)!)
  expect(screen.queryByText('Discard')).toBeNull()
  press('Close')
  expect(close).not.toHaveBeenCalled()
  press('Discard')
  await waitFor(() => expect(close).toHaveBeenCalledOnce())
})

it('does something dangerous only by its own button', () => {
  const { submit } = show({ danger: true })
  send()
  expect(submit).not.toHaveBeenCalled()
  press('Save')
  expect(submit).toHaveBeenCalledOnce()
})
