import { useLayoutEffect, useRef, useState } from 'preact/hooks'
import { Icon } from './icon'
import { Modal } from './modal'
import './menu.css'

interface Entry {
  label: string
  icon?: string
  run?: () => void
  items?: MenuItem[]
  checked?: boolean
  danger?: boolean
  /** Why it cannot be chosen. The reason is shown under the label. */
  disabled?: string
}
export type MenuItem = Entry | 'separator'

/** Where a panel's corner goes, and where its opposite corner goes on an axis that has no room. */
interface Anchor {
  x: number
  y: number
  flipX: number
  flipY: number
}

const MARGIN = 4

export function anchorAt(at: MouseEvent | HTMLElement): Anchor {
  if (at instanceof HTMLElement) {
    const box = at.getBoundingClientRect()
    return { x: box.left, y: box.bottom + 2, flipX: box.right, flipY: box.top - 2 }
  }
  // A click made with the keyboard has no position.
  if (!at.clientX && !at.clientY && at.target instanceof HTMLElement) return anchorAt(at.target)
  return { x: at.clientX, y: at.clientY, flipX: at.clientX, flipY: at.clientY }
}

function fit(start: number, flip: number, size: number, room: number): string {
  const wanted = start + size + MARGIN <= room ? start : flip - size
  return `${Math.max(MARGIN, Math.min(wanted, room - size - MARGIN))}px`
}

function rowAfterKey(key: string, rows: HTMLElement[], at: number): HTMLElement | undefined {
  if (key === 'ArrowDown') return rows[(at + 1) % rows.length]
  if (key === 'ArrowUp') return rows.at(Math.max(at, 0) - 1)
  if (key === 'Home') return rows[0]
  if (key === 'End') return rows.at(-1)
  if (!/^\S$/u.test(key)) return undefined
  const following = [...rows.slice(at + 1), ...rows.slice(0, at + 1)]
  return following.find((row) => row.textContent?.toLowerCase().startsWith(key.toLowerCase()))
}

interface MenuProps {
  anchor: Anchor
  items: MenuItem[]
  onClose: () => void
}

function Panel({ anchor, items, onClose, onBack, enter }: MenuProps & { onBack?: () => void; enter: boolean }) {
  const ref = useRef<HTMLDivElement>(null)
  const [open, setOpen] = useState<{ entry: Entry; row: HTMLElement; anchor: Anchor; enter: boolean }>()
  const hover = useRef<ReturnType<typeof setTimeout>>(undefined)
  const rows = () => [...(ref.current?.querySelectorAll('button') ?? [])]

  useLayoutEffect(() => {
    const panel = ref.current
    // The dialog around the first panel opens after this effect, and until then nothing has a size.
    queueMicrotask(() => {
      if (!panel) return
      panel.style.left = fit(anchor.x, anchor.flipX, panel.offsetWidth, innerWidth)
      panel.style.top = fit(anchor.y, anchor.flipY, panel.offsetHeight, innerHeight)
      if (enter) rows()[0]?.focus()
    })
    return () => clearTimeout(hover.current)
  }, [anchor, enter])

  const expand = (entry: Entry, row: HTMLElement, enter: boolean) => {
    clearTimeout(hover.current)
    const { left, right, top, bottom } = row.getBoundingClientRect()
    const beside = { x: right, y: top - 5, flipX: left, flipY: bottom + 5 }
    setOpen(entry.items && !entry.disabled ? { entry, row, anchor: beside, enter } : undefined)
  }
  const choose = (entry: Entry, row: HTMLElement) => {
    if (entry.disabled) return
    if (entry.items) return expand(entry, row, true)
    onClose()
    entry.run?.()
  }
  const onKeyDown = (event: KeyboardEvent) => {
    const all = rows()
    const at = all.indexOf(event.target as HTMLButtonElement)
    const next = rowAfterKey(event.key, all, at)
    if (next) {
      setOpen(undefined)
      next.focus()
    } else if (event.key === 'ArrowRight' && all[at]?.hasAttribute('aria-haspopup')) all[at].click()
    else if (event.key === 'ArrowLeft') onBack?.()
    else if (event.key === 'Tab') onClose()
    else return
    event.preventDefault()
    event.stopPropagation()
  }
  const hasIcons = items.some((item) => item !== 'separator' && item.icon)

  return (
    <>
      <div ref={ref} class="mu-menu" role="menu" tabIndex={-1} onKeyDown={onKeyDown}>
        {items.map((item) =>
          item === 'separator' ? (
            <hr />
          ) : (
            <button
              type="button"
              class="mu-menu-item mu-row"
              tabIndex={-1}
              {...(item.checked === undefined
                ? { role: 'menuitem' }
                : { role: 'menuitemcheckbox', 'aria-checked': item.checked })}
              aria-haspopup={item.items && 'menu'}
              aria-expanded={item.items && open?.entry === item}
              aria-disabled={Boolean(item.disabled)}
              data-danger={item.danger}
              onClick={(event) => choose(item, event.currentTarget)}
              onPointerEnter={({ currentTarget: row }) => {
                row.focus({ preventScroll: true })
                // The wait lets the pointer cross other rows on its way to an open submenu.
                hover.current = setTimeout(() => expand(item, row, false), 150)
              }}
              onPointerLeave={() => clearTimeout(hover.current)}
            >
              {hasIcons && <Icon name={item.icon ?? 'blank'} />}
              <span class="mu-grow">
                {item.label}
                {item.disabled && <small>{item.disabled}</small>}
              </span>
              {item.checked && <Icon name="check" />}
              {item.items && <Icon name="chevron-right" />}
            </button>
          ),
        )}
      </div>
      {open?.entry.items && (
        <Panel
          key={items.indexOf(open.entry)}
          anchor={open.anchor}
          items={open.entry.items}
          enter={open.enter}
          onClose={onClose}
          onBack={() => {
            open.row.focus()
            setOpen(undefined)
          }}
        />
      )}
    </>
  )
}

/** It is modal because anything else would be inert while a dialog is open. */
export function Menu(props: MenuProps) {
  const dismiss = (event: Event) => {
    event.preventDefault()
    props.onClose()
  }
  useLayoutEffect(() => {
    addEventListener('resize', props.onClose)
    return () => removeEventListener('resize', props.onClose)
  }, [props.onClose])
  return (
    <Modal class="mu-menu-layer" label="Menu" onCancel={props.onClose}>
      <div class="mu-menu-backdrop" onPointerDown={dismiss} />
      <Panel {...props} enter />
    </Modal>
  )
}
