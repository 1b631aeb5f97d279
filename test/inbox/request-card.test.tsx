// @vitest-environment happy-dom
import { cleanup, fireEvent, render, screen } from '@testing-library/preact'
import { afterEach, expect, it, vi } from 'vitest'
import type { UserRequest } from '../../src/gateway/turn/types'
import { RequestCard } from '../../src/inbox/request-card'

afterEach(cleanup)
const APPROVAL: UserRequest = {
  id: 'a',
  kind: 'approval',
  command: 'rm -rf x',
  description: '',
  choices: ['once', 'deny'],
}
const question = (text: string, choices: string[] = [], multiple = false) => ({ id: text, text, choices, multiple })

function show(request: UserRequest, answer = vi.fn(async (_: string[]) => {})) {
  return { answer, ...render(<RequestCard who="Ada" request={request} answer={answer} />) }
}
const click = (name: string, detail = 1) => fireEvent.click(screen.getByText(name), { detail })
const type = (label: string, value: string) => fireEvent.input(screen.getByLabelText(label), { target: { value } })

it('offers only the given choices, focuses none, and sends one answer however many clicks', async () => {
  const { answer } = show(APPROVAL)
  expect(screen.getAllByRole('button').map((button) => button.textContent)).toEqual(['Allow once', 'Deny'])
  expect(document.activeElement).toBe(document.body)
  for (const name of ['Allow once', 'Allow once', 'Deny']) click(name)
  await screen.findByText('Answer sent.')
  expect(answer.mock.calls).toEqual([[['once']]])
})

it('does not let the second half of a double click answer the next request', async () => {
  const { answer, rerender } = show(APPROVAL)
  click('Allow once')
  await screen.findByText('Answer sent.')
  rerender(<RequestCard who="Ada" request={{ ...APPROVAL, id: 'b' }} answer={answer} />)
  click('Allow once', 2)
  expect(answer).toHaveBeenCalledOnce()
  click('Deny', 0)
  expect(answer).toHaveBeenLastCalledWith(['deny'])
})

it('spells out characters that would disguise a command', () => {
  show({ ...APPROVAL, command: 'ls \u202eevil\r\n\tnext' })
  expect(document.querySelector('pre')?.textContent).toBe('ls \\u{202e}evil\\u{d}\n\tnext')
})

it('answers a single question with one click', () => {
  const { answer } = show({ id: 'q', kind: 'questions', questions: [question('Day?', ['Mon', 'Tue'])] })
  click('Tue')
  expect(answer.mock.calls).toEqual([[['Tue']]])
})

it('answers a batch only when it is complete, with several choices as a JSON array', () => {
  const questions = [question('Days?', ['Mon, early', 'Tue'], true), question('Size?', ['S', 'L']), question('Why?')]
  const { answer } = show({ id: 'q', kind: 'questions', questions })
  for (const choice of ['Tue', 'Mon, early', 'S', 'L']) fireEvent.click(screen.getByLabelText(choice))
  type('Your answer to: Days?', '"Sun"')
  fireEvent.keyDown(screen.getByLabelText('Your answer to: Why?'), { key: 'Enter' })
  type('Your answer to: Why?', '因为')
  fireEvent.keyDown(screen.getByLabelText('Your answer to: Why?'), { key: 'Enter', isComposing: true })
  expect(answer).not.toHaveBeenCalled()
  click('Send answer')
  expect(answer.mock.calls).toEqual([[['["Mon, early","Tue","\\"Sun\\""]', 'L', '因为']]])
})

it('masks a secret, keeps it through a failure to send, and drops it once sent', async () => {
  const answer = vi.fn(async (_: string[]) => {}).mockRejectedValueOnce(new Error('Not connected'))
  show({ id: 's', kind: 'secret', prompt: 'Your key', variable: 'KEY' }, answer)
  expect(screen.getByLabelText('KEY').getAttribute('type')).toBe('password')
  type('KEY', ' hunter2 ')
  click('Send answer')
  expect((await screen.findByRole('alert')).textContent).toContain('Not connected')
  click('Send answer')
  await screen.findByText('Answer sent.')
  expect(answer.mock.calls).toEqual([[[' hunter2 ']], [[' hunter2 ']]])
  expect(document.querySelector('input')).toBeNull()
})

it('declines a password with an empty answer', () => {
  const { answer } = show({ id: 'p', kind: 'password' })
  type('Password', 'half')
  click('Skip')
  expect(answer.mock.calls).toEqual([[['']]])
})
