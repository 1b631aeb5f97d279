import type { ButtonHTMLAttributes } from 'preact'
import { Icon } from './icon'
import './button.css'

export interface ButtonProps extends Omit<ButtonHTMLAttributes<HTMLButtonElement>, 'class' | 'className' | 'icon'> {
  kind?: 'primary' | 'plain' | 'quiet' | 'danger'
  icon?: string
  /** Shows a spinner and ignores clicks. Unlike `disabled`, it keeps the focus where it is. */
  busy?: boolean
  class?: string
}

export function Button({ kind = 'plain', icon, busy, class: extra = '', children, onClick, ...rest }: ButtonProps) {
  return (
    <button
      type="button"
      {...rest}
      class={`mu-button ${extra}`}
      data-kind={kind}
      aria-busy={busy}
      onClick={busy ? (event) => event.preventDefault() : onClick}
    >
      {busy ? <Icon name="loading" spin /> : icon && <Icon name={icon} />}
      {children}
    </button>
  )
}

export function IconButton({ label, class: extra = '', ...rest }: ButtonProps & { icon: string; label: string }) {
  return <Button kind="quiet" aria-label={label} title={label} {...rest} class={`mu-icon-button ${extra}`} />
}

/** A click handler that ignores the second half of a double click: by then something else may be under the pointer. */
export const firstClick =
  (run: () => void) =>
  ({ detail }: MouseEvent): void => {
    if (detail < 2) run()
  }
