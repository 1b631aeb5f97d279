import type { Dispose } from '../core/lifetime'

/**
 * Desktop sends any printable key pressed outside a field, Space too, to its own chat, unless the document holds an
 * element with this attribute. While it does, Desktop's paste and Escape stand down too, so it lasts only as long as
 * the focus. It sits inside the focused element, because one that is removed reports no loss of focus.
 *
 * Beside the chat, a click still leaves typing to the chat. Only a surface that `covers` the chat keeps every key.
 */
export function ownKeys(surface: HTMLElement, covers: boolean): Dispose {
  const mark = document.createElement('span')
  mark.hidden = true
  mark.setAttribute('data-overlay-surface', '')
  const drop = (): void => mark.remove()
  const place = (): void => {
    const focused = surface.querySelector(`${covers ? ':focus' : ':focus-visible'}:not(input,textarea,select)`)
    if (!focused) drop()
    else if (mark.parentNode !== focused) focused.append(mark)
  }
  surface.addEventListener('focusin', place)
  surface.addEventListener('focusout', drop)
  // A control that is hidden or disabled also loses the focus without a word.
  addEventListener('keyup', place, true)
  return () => {
    drop()
    removeEventListener('keyup', place, true)
  }
}
