import { useComputed, useSignal } from '@preact/signals'
import { useLayoutEffect, useRef } from 'preact/hooks'
import { Boundary } from '../../ui/boundary'
import { BotRow, GroupRow } from './bot-row'
import type { Item, PaneModel } from './pane-model'

/** Every row has a known height, so that the list needs no measuring to draw only what is near the view. */
const heightOf = (item: Item): number => (item.bot ? 44 : 30)
/** The window moves in steps of this many pixels, and reaches one step beyond the view. */
const STEP = 132
const DRAGGED = 'application/x-muster-bot'

/** Its parent is the element that scrolls. */
export function RosterList({ pane }: { pane: PaneModel }) {
  const list = useRef<HTMLUListElement>(null)
  const start = useSignal(0)
  const reach = useSignal(innerHeight)
  /** The row that Tab stops at. It stays drawn when scrolled away, so that it keeps the focus or the drag. */
  const cursor = useSignal('')
  const landing = useSignal<{ key: string; side: string } | undefined>(undefined)
  const focusWanted = useRef(false)
  const { rows, height } = useComputed(() => {
    let height = 0
    const rows = pane.items.value.map((item, index) => {
      height += heightOf(item)
      return { item, index, top: height - heightOf(item) }
    })
    return { rows, height }
  }).value

  useLayoutEffect(() => {
    const view = list.current?.parentElement
    if (!view) return undefined
    const measure = (): void => {
      start.value = Math.max(0, Math.floor((view.scrollTop - (list.current?.offsetTop ?? 0)) / STEP) * STEP)
      reach.value = view.clientHeight || innerHeight
    }
    const observer = new ResizeObserver(measure)
    observer.observe(view)
    view.addEventListener('scroll', measure)
    return () => observer.disconnect()
  }, [])

  const stop = rows.find(({ item }) => item.key === cursor.value) ?? rows[0]
  // Moving a row in the document takes its focus away, so that is noted before each drawing and put right after it.
  const focused = list.current?.contains(document.activeElement) ? document.activeElement : null
  useLayoutEffect(() => {
    if (focusWanted.current || (focused && document.activeElement === document.body)) {
      list.current?.querySelector<HTMLElement>(`[aria-posinset="${(stop?.index ?? 0) + 1}"] button`)?.focus()
    }
    focusWanted.current = false
  })

  const onKeyDown = (event: KeyboardEvent, { key, bot, group }: Item, index: number): void => {
    const step = ({ ArrowUp: -1, ArrowDown: 1 } as const)[event.key]
    const page = Math.floor(reach.value / 44)
    const jump = step ?? { PageUp: -page, PageDown: page, Home: -rows.length, End: rows.length }[event.key]
    if (step && event.altKey && bot) pane.step(key, step)
    else if (jump) {
      const next = rows[Math.max(0, Math.min(rows.length - 1, index + jump))]?.item.key ?? key
      focusWanted.current = next !== key
      cursor.value = next
    } else if (group && /^Arrow(Left|Right)$/.test(event.key)) pane.setFolded(group, event.key === 'ArrowLeft')
    else return
    event.preventDefault()
    event.stopPropagation()
  }

  const onDrag = (event: DragEvent, item: Item): void => {
    if (!event.dataTransfer?.types.includes(DRAGGED)) return
    event.preventDefault()
    event.stopPropagation()
    const { top } = (event.currentTarget as HTMLElement).getBoundingClientRect()
    const after = event.clientY > top + heightOf(item) / 2
    const side = item.group ? 'inside' : after ? 'after' : 'before'
    if (event.type === 'drop') {
      landing.value = undefined
      pane.drop(event.dataTransfer.getData(DRAGGED), item, after)
    } else if (landing.value?.key !== item.key || landing.value.side !== side) landing.value = { key: item.key, side }
  }

  const [low, high] = [Math.min(start.value, height - reach.value) - STEP, start.value + reach.value + 2 * STEP]
  return (
    <>
      {rows[0]?.item.bot && <h3 class="mu-label mu-roster-head">Bots</h3>}
      <ul ref={list} class="mu-roster" aria-label="Bots" style={{ height: `${height}px` }}>
        {rows
          .filter((row) => row === stop || (row.top >= low && row.top < high))
          .map(({ item, index, top }) => {
            const { key, bot, group } = item
            const tabIndex = item === stop?.item ? 0 : -1
            return (
              <li
                key={key}
                data-bot={bot?.id}
                data-group={group?.id}
                data-landing={landing.value?.key === key ? landing.value.side : undefined}
                data-context-menu-skip
                aria-setsize={rows.length}
                aria-posinset={index + 1}
                style={{ top: `${top}px`, height: `${heightOf(item)}px` }}
                draggable={bot !== undefined}
                onFocusIn={() => (cursor.value = key)}
                onKeyDown={(event) => onKeyDown(event, item, index)}
                onDragStart={(event) => {
                  event.stopPropagation()
                  event.dataTransfer?.setData(DRAGGED, key)
                  cursor.value = key
                }}
                onDragOver={(event) => onDrag(event, item)}
                onDrop={(event) => onDrag(event, item)}
                onDragEnd={() => (landing.value = undefined)}
              >
                <Boundary>
                  {bot ? (
                    <BotRow pane={pane} bot={bot} tabIndex={tabIndex} />
                  ) : (
                    <GroupRow pane={pane} group={group} tabIndex={tabIndex} />
                  )}
                </Boundary>
              </li>
            )
          })}
      </ul>
    </>
  )
}
