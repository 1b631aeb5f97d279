import { isComposing } from './keys'

/** A key handler for a field that has its own action. Enter runs it, and does not submit a form around the field. */
export function onEnter(run: () => void): (event: KeyboardEvent) => void {
  return (event) => {
    if (event.key !== 'Enter' || event.shiftKey || isComposing(event)) return
    event.preventDefault()
    run()
  }
}
