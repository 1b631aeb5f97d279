import type { ComponentChildren } from 'preact'
import { Button, IconButton } from './button'
import { Icon } from './icon'
import './notice.css'

export interface Action {
  label: string
  run: () => void
}

interface NoticeProps {
  tone: 'info' | 'warning' | 'error'
  children: ComponentChildren
  action?: Action
  onDismiss?: () => void
}

export function Notice({ tone, children, action, onDismiss }: NoticeProps) {
  return (
    <div class="mu-notice" data-tone={tone} role={tone === 'error' ? 'alert' : 'status'}>
      <Icon name={tone} />
      <div class="mu-notice-body mu-row mu-grow">
        <div class="mu-selectable">{children}</div>
        {action && <Button onClick={() => action.run()}>{action.label}</Button>}
      </div>
      {onDismiss && <IconButton icon="close" label="Dismiss" onClick={() => onDismiss()} />}
    </div>
  )
}

interface PlaceholderProps {
  /** The icon `loading` spins. */
  icon: string
  title: string
  children?: ComponentChildren
  action?: Action
}

/** Stands in for content that is empty, loading or out of reach, and says what to do next. */
export function Placeholder({ icon, title, children, action }: PlaceholderProps) {
  return (
    <div class="mu-placeholder" role="status">
      <Icon name={icon} spin={icon === 'loading'} />
      <strong>{title}</strong>
      {children && <div class="mu-muted mu-selectable">{children}</div>}
      {action && <Button onClick={() => action.run()}>{action.label}</Button>}
    </div>
  )
}
