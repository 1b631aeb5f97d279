import { useLayoutEffect, useRef } from 'preact/hooks'

/** Gives a function that tells slow work whether the component that started it is still there. */
export function useShowing(): () => boolean {
  const showing = useRef(true)
  useLayoutEffect(() => () => void (showing.current = false), [])
  return () => showing.current
}
