import { isComposing } from './keys'

const answersApproval = ({ key, ctrlKey, metaKey }: KeyboardEvent): boolean =>
  key === 'Escape' || (key === 'Enter' && (ctrlKey || metaKey))

/**
 * Desktop answers a chat's pending approval on Escape (deny) and Ctrl+Enter (run), wherever the focus is. It listens on
 * the window while capturing, so only a listener that was added there earlier can keep those keys for Muster.
 */
export function claimApprovalKeys(event: KeyboardEvent): void {
  if (!answersApproval(event)) return
  const target = event.target instanceof Element ? event.target : undefined
  const modal = target?.closest('.mu-modal') ?? [...document.querySelectorAll('.mu-modal')].at(-1)
  if (!modal) {
    confine(event, target?.closest<HTMLElement>('.mu-root'))
    return
  }
  event.stopImmediatePropagation()
  if (isComposing(event)) return
  event.preventDefault()
  if (event.key === 'Enter') modal.querySelector('form')?.requestSubmit()
  else modal.dispatchEvent(new Event('cancel', { cancelable: true }))
}

/** Stopping the event would keep it from our own controls too, so it travels nameless until it reaches the surface. */
function confine(event: KeyboardEvent, surface: HTMLElement | null | undefined): void {
  if (!surface) return
  const { key, code } = event
  const name = (key: string, code: string) =>
    Object.defineProperties(event, {
      key: { value: key, configurable: true },
      code: { value: code, configurable: true },
    })
  name('Unidentified', '')
  surface.addEventListener('keydown', () => name(key, code), { capture: true, once: true })
  surface.addEventListener('keydown', stopAnswer)
}

function stopAnswer(event: KeyboardEvent): void {
  if (answersApproval(event)) event.stopPropagation()
}
