import { createElement as h, useEffect } from 'react'
import type { Toast } from '../toasts'
import { button, type ShellProps, useAtom } from './parts'

function ToastCard({ desktop: { toasts }, toast }: ShellProps & { toast: Toast }) {
  const { kind, title, message, detail, action } = toast
  const durationMs = toast.durationMs ?? (kind === 'error' || kind === 'warning' ? 0 : 5000)
  useEffect(() => {
    const timer = durationMs ? setTimeout(() => toasts.dismiss(toast), durationMs) : undefined
    return () => clearTimeout(timer)
  }, [toasts, toast, durationMs])

  function act() {
    action?.onClick()
    toasts.dismiss(toast)
  }

  return h(
    'div',
    { className: 'sim-toast', role: kind === 'error' ? 'alert' : 'status', 'data-kind': kind },
    h('div', null, title && h('strong', null, title), h('div', null, message), h('small', null, detail)),
    action && button({ onClick: act }, action.label),
    button({ 'aria-label': 'Dismiss notification', onClick: () => toasts.dismiss(toast) }, '×'),
  )
}

export function ToastStack({ desktop }: ShellProps) {
  const cards = useAtom(desktop.toasts.showing).map((toast) => h(ToastCard, { key: toast.id, desktop, toast }))
  return h('div', { className: 'sim-toasts' }, cards)
}
