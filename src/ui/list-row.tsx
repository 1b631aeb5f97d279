import type { ComponentChildren } from 'preact'
import { Age } from './time'
import './list-row.css'

interface ListRowProps {
  /** A face or an icon. */
  mark: ComponentChildren
  title: ComponentChildren
  /** Left out when zero. */
  at: number
  open(): void
  /** One line beneath the title. */
  children?: ComponentChildren
}

/** A row that leads somewhere: what it is, when, and a line of its text. */
export function ListRow({ mark, title, at, open, children }: ListRowProps) {
  return (
    <button type="button" class="mu-list-row mu-row" onClick={() => open()}>
      {mark}
      <span class="mu-grow">
        <b class="mu-clip">{title}</b>
        <span class="mu-clip mu-muted" dir="auto">
          {children}
        </span>
      </span>
      {at > 0 && <Age at={at} />}
    </button>
  )
}
