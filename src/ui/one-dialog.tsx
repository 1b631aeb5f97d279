import type { ComponentChildren } from 'preact'
import { useLayoutEffect } from 'preact/hooks'
import type { Overlays } from './overlays'

/** Gives a function that opens a dialog, and does nothing while that dialog is open. */
export function oneDialog(overlays: Overlays, content: (close: () => void) => ComponentChildren): () => void {
  let showing = false
  const Tracked = ({ close }: { close(): void }) => {
    useLayoutEffect(() => {
      showing = true
      return () => {
        showing = false
      }
    }, [])
    return <>{content(close)}</>
  }
  return () => void (showing || overlays.dialog((close) => <Tracked close={close} />))
}
