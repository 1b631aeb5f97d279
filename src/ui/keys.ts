/** True while an input method owns the key. Some end the composition first and mark the key with code 229 alone. */
export function isComposing(event: KeyboardEvent): boolean {
  return event.isComposing || event.keyCode === 229
}

/** Keeps the Enter that picks an input method's candidate from submitting the form around the field. */
export function holdComposingEnter(event: KeyboardEvent): void {
  if (event.key === 'Enter' && isComposing(event)) event.preventDefault()
}

/** A key handler for a field that has its own action. Enter runs it, and does not submit a form around the field. */
export function onEnter(run: (event: KeyboardEvent) => void): (event: KeyboardEvent) => void {
  return (event) => {
    if (event.key !== 'Enter' || event.shiftKey || isComposing(event)) return
    event.preventDefault()
    run(event)
  }
}
