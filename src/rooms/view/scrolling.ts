import { useLayoutEffect, useMemo, useRef } from 'preact/hooks'
import type { OpenRoom } from './open-room'

const AT_BOTTOM_PX = 24
const PAGE_AHEAD_PX = 400

const distanceBelow = (log: HTMLElement): number => log.scrollHeight - log.clientHeight - log.scrollTop

/** Keeps a reader at the bottom there, leaves any other where they are, and pages as they near an end. */
export function useScrolling(view: OpenRoom) {
  const ref = useRef<HTMLDivElement>(null)
  const last = useRef<{ top: number; paging?: boolean; target?: object }>({ top: 0 }).current
  const { following, window: shown } = view
  const entries = shown.entries.value
  const rows = (): HTMLElement[] => [...(ref.current?.querySelectorAll<HTMLElement>('[data-seq]') ?? [])]

  const stick = (): void => {
    const element = ref.current
    if (!element) return
    const wanted = view.target.peek()
    // A tab that is behind has no layout yet, so its target waits for the resize that shows it.
    const pending = wanted && wanted !== last.target && element.clientHeight > 0
    const row = pending && rows().find((one) => Number(one.dataset.seq) >= wanted.seq)
    if (row) {
      last.target = wanted
      element.scrollTop = row.offsetTop - element.clientHeight / 4
      following.value = shown.atEnd.peek() && distanceBelow(element) < AT_BOTTOM_PX
    }
    if (following.peek()) element.scrollTop = element.scrollHeight
    last.top = element.scrollTop
  }

  // Measured before the rows change. The browser's own anchoring gives up at the very top.
  const anchor = useMemo(() => {
    const row = following.peek() ? undefined : rows().find((one) => one.offsetTop >= (ref.current?.scrollTop ?? 0))
    return row && { row, top: row.getBoundingClientRect().top }
  }, [entries])

  useLayoutEffect(() => {
    if (anchor?.row.isConnected && ref.current) {
      ref.current.scrollTop += anchor.row.getBoundingClientRect().top - anchor.top
    }
    shown.trim(following.peek())
    stick()
  }, [entries, following.value, view.target.value])

  useLayoutEffect(() => {
    const observer = new ResizeObserver(stick)
    for (const element of [ref.current, ref.current?.firstElementChild]) if (element) observer.observe(element)
    return () => observer.disconnect()
  }, [])

  const page = (towards: 'showEarlier' | 'showLater'): void => {
    if (last.paging) return
    last.paging = true
    following.value = false
    view.attempt(view.page(towards).finally(() => (last.paging = false)))
  }

  // Growth below the reader is not a scroll away from the bottom: only a move upwards is.
  const onScroll = (): void => {
    if (!ref.current) return
    const { scrollTop } = ref.current
    const below = distanceBelow(ref.current)
    const moved = scrollTop - last.top
    last.top = scrollTop
    if (moved < 0 && below > 2) {
      following.value = false
      if (scrollTop < PAGE_AHEAD_PX && !shown.atStart.peek()) page('showEarlier')
    } else if (moved > 0 && below < PAGE_AHEAD_PX) {
      if (!shown.atEnd.peek()) page('showLater')
      else if (below < AT_BOTTOM_PX) following.value = true
    }
  }
  return { ref, onScroll, page }
}
