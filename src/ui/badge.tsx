import type { ComponentChildren } from 'preact'
import './base.css'
import './badge.css'

interface BadgeProps {
  tone?: 'neutral' | 'accent' | 'warning' | 'danger' | 'success'
  title?: string
  children?: ComponentChildren
}

export function Badge({ tone = 'neutral', title, children }: BadgeProps) {
  return (
    <span class="mu-badge" title={title} style={{ color: `var(--mu-${tone === 'neutral' ? 'muted' : tone})` }}>
      {children}
    </span>
  )
}
