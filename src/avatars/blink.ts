/** The least time between two blinks. Each costs about 5 ms, which this keeps under 50 ms a minute. */
const PAUSE = 6500
const SHUT = 130

/** Called when a face comes on screen. What it gives is called when the face leaves. */
export type Watch = (face: Element) => () => void

const mounted = new Map<Element, Watch | undefined>()
const onScreen = new Map<Element, (() => void) | undefined>()
let observer: IntersectionObserver | undefined
let timer: ReturnType<typeof setTimeout> | undefined

// A blink is two repaints of one face. An animation for each face would keep the main thread busy at every frame.
function blink(): void {
  const resting = document.hidden || matchMedia('(prefers-reduced-motion: reduce)').matches
  const face = resting ? undefined : [...onScreen.keys()][Math.floor(Math.random() * onScreen.size)]
  // Desktop keeps a hidden pane laid out, so its faces still count as on screen.
  if (face?.checkVisibility({ visibilityProperty: true })) face.setAttribute('data-blink', '')
  timer = setTimeout(() => {
    face?.removeAttribute('data-blink')
    timer = undefined
    schedule()
  }, SHUT)
}

function schedule(): void {
  if (onScreen.size) timer ??= setTimeout(blink, PAUSE * (1 + Math.random()))
}

function leave(face: Element): void {
  onScreen.get(face)?.()
  onScreen.delete(face)
}

function onCrossing(entries: IntersectionObserverEntry[]): void {
  for (const { target, isIntersecting } of entries) {
    target.toggleAttribute('data-seen', isIntersecting)
    leave(target)
    if (isIntersecting && mounted.has(target)) onScreen.set(target, mounted.get(target)?.(target))
  }
  schedule()
}

/** Lets a face move while it is on screen. All faces share one observer and one timer, which go with the last. */
export function animateFace(face: Element, watch?: Watch): () => void {
  observer ??= new IntersectionObserver(onCrossing)
  observer.observe(face)
  mounted.set(face, watch)
  return () => {
    observer?.unobserve(face)
    mounted.delete(face)
    leave(face)
    if (mounted.size) return
    observer?.disconnect()
    clearTimeout(timer)
    observer = timer = undefined
  }
}
