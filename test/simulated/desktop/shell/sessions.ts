import { createElement as h } from 'react'
import { listed } from '../../gateway/stored-sessions'
import { button, type ShellProps, useAtom } from './parts'

/** The front profile's visible sessions. */
export function Sessions({ desktop }: ShellProps) {
  const { line, profile, storedId } = useAtom(desktop.chat.view)
  const owner = desktop.sockets.connection(line.connectionId).hermes.profiles.get(profile)
  const row = (id: string | null, title: string, onClick: () => unknown) =>
    button({ key: id, className: 'sim-row', 'aria-current': id === storedId, onClick }, title)
  return h(
    'div',
    { className: 'sim-sessions' },
    row(null, 'New session', () => desktop.chat.startDraft(line, profile)),
    (owner ? listed(owner, false) : []).map(({ id, title }) =>
      row(id, title || 'Untitled', () => {
        desktop.panes.show('workspace')
        return desktop.chat.open(line, profile, id)
      }),
    ),
  )
}
