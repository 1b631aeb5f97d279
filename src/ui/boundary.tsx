import type { ComponentChildren } from 'preact'
import { useErrorBoundary } from 'preact/hooks'
import { messageOf } from '../core/errors'
import { Notice } from './notice'

interface BoundaryProps {
  children: ComponentChildren
  /** Wraps the message, where it would not be seen on its own. */
  frame?: (notice: ComponentChildren) => ComponentChildren
}

/** Keeps a component that throws from taking the rest of the surface with it. */
export function Boundary({ children, frame = (notice) => notice }: BoundaryProps) {
  const [error, retry]: [unknown, () => void] = useErrorBoundary((cause) => console.error('[muster]', cause))
  if (error === undefined) return <>{children}</>
  const notice = (
    <Notice tone="error" action={{ label: 'Try again', run: retry }}>
      Muster could not show this: {messageOf(error)}
    </Notice>
  )
  return <>{frame(notice)}</>
}
