import type { Desktop } from './desktop'

interface Os {
  revealPath?(path: string): Promise<boolean>
}

/** Absolute, and on this computer: merely looking at a network share would sign in to it. */
const LOCAL_PATH = /^(?:\/[^/\\?]|[a-z]:[/\\])/i

/** What shows a file in the system's file manager, if the file is on this computer and Desktop can. */
export function revealerFor(desktop: Desktop, connectionId: string, path: string): (() => Promise<void>) | undefined {
  const os = desktop.context.os as Os | undefined
  if (!os?.revealPath || connectionId !== 'local' || !LOCAL_PATH.test(path)) return undefined
  return async () => {
    if (!(await os.revealPath?.(path))) throw new Error(`Could not show ${path}.`)
  }
}
