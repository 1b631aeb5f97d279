import { type ChangeEvent, createElement as h, type KeyboardEvent, useEffect, useRef, useState } from 'react'
import type { Completion } from '../composer'
import { Area, button, type ShellProps, useAtom } from './parts'

const MENTION_AT_END = /(?<=^|\s)@(\S*)$/

function Composer({ desktop }: ShellProps) {
  const { composer, toasts } = desktop
  const text = useAtom(composer.text)
  const [chosen, setChosen] = useState(0)
  const query = MENTION_AT_END.exec(text)?.[1]
  const completions = query === undefined ? [] : composer.completions(query)
  const area = (slot: string) => h(Area, { desktop, area: `composer.${slot}` })
  const complete = ({ insert }: Completion) => composer.text.set(text.replace(MENTION_AT_END, () => `${insert} `))
  const send = () => text.trim() && composer.send().catch((error) => toasts.raiseError(error, 'Could not send'))

  function onKeyDown(event: KeyboardEvent) {
    const step = completions.length && { ArrowDown: 1, ArrowUp: -1 }[event.key]
    const completion = completions[chosen]
    if (step) setChosen((chosen + step + completions.length) % completions.length)
    else if (completion && ['Enter', 'Tab'].includes(event.key)) complete(completion)
    else if (event.key === 'Enter' && !event.shiftKey) void send()
    else return
    event.preventDefault()
  }

  function onChange(event: ChangeEvent<HTMLTextAreaElement>) {
    setChosen(0)
    composer.text.set(event.target.value)
  }

  const option = (item: Completion, index: number) =>
    button(
      {
        key: index,
        className: 'sim-row',
        role: 'option',
        'aria-selected': index === chosen,
        onClick: () => complete(item),
      },
      item.display ?? item.insert,
      h('small', null, item.meta),
    )

  return h(
    'div',
    { className: 'sim-composer' },
    area('top'),
    completions.length > 0 && h('div', { role: 'listbox', 'aria-label': 'Mentions' }, completions.map(option)),
    h(
      'div',
      { className: 'sim-input' },
      area('leading'),
      h('textarea', {
        'aria-label': 'Message Hermes',
        placeholder: 'Send a message',
        value: text,
        onChange,
        onKeyDown,
      }),
      area('actions'),
      button({ 'aria-label': 'Send to Hermes', onClick: send }, '↑'),
    ),
    area('bottom'),
    area('underside'),
  )
}

export function ChatPane({ desktop }: ShellProps) {
  const { messages, profile } = useAtom(desktop.chat.view)
  const log = useRef<HTMLDivElement>(null)
  useEffect(() => {
    if (log.current) log.current.scrollTop = log.current.scrollHeight
  })
  return h(
    'div',
    { className: 'sim-chat' },
    h(
      'div',
      { className: 'sim-messages', ref: log, role: 'log', 'aria-label': `Chat with ${profile}`, tabIndex: 0 },
      messages.length
        ? messages.map(({ role, text }, index) => h('p', { key: index, 'data-role': role }, text))
        : h('p', { 'data-role': 'empty' }, `A new chat with ${profile}`),
    ),
    h(Composer, { desktop }),
  )
}
