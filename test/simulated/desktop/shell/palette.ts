import { type ChangeEvent, createElement as h, type KeyboardEvent, useState } from 'react'
import { button, type ShellProps, useArea } from './parts'

export function Palette({ desktop, close }: ShellProps & { close: () => void }) {
  const [query, setQuery] = useState('')
  const [chosen, setChosen] = useState(0)
  const commands = useArea(desktop, 'palette')
    .map(({ data }) => data)
    .filter(({ label, keywords = [] }) => [label, ...keywords].join(' ').toLowerCase().includes(query.toLowerCase()))

  function run(command: (typeof commands)[number]) {
    if (!command.keepOpen) close()
    command.run()
  }

  function onKeyDown(event: KeyboardEvent) {
    const step = commands.length && { ArrowDown: 1, ArrowUp: -1 }[event.key]
    if (step) setChosen((chosen + step + commands.length) % commands.length)
    else if (event.key === 'Escape') close()
    else if (event.key === 'Enter' && commands[chosen]) run(commands[chosen])
    else return
    event.preventDefault()
  }

  function onChange(event: ChangeEvent<HTMLInputElement>) {
    setChosen(0)
    setQuery(event.target.value)
  }

  const option = (command: (typeof commands)[number], index: number) =>
    button(
      {
        key: command.id,
        className: 'sim-row',
        role: 'option',
        'aria-selected': index === chosen,
        onClick: () => run(command),
      },
      command.label,
      h('small', null, command.detail?.()),
    )

  return h(
    'div',
    { className: 'sim-backdrop', onClick: (event) => event.target === event.currentTarget && close() },
    h(
      'div',
      { className: 'sim-palette', role: 'dialog', 'aria-label': 'Command palette' },
      h('input', { autoFocus: true, 'aria-label': 'Search commands', value: query, onChange, onKeyDown }),
      h('div', { role: 'listbox', 'aria-label': 'Commands' }, commands.map(option)),
    ),
  )
}
