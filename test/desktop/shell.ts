import type { Json } from '../live/socket'

/** What the windows asked of the operating system. */
export class Shell {
  clipboard = ''
  readonly notifications: Json[] = []
  readonly openedUrls: string[] = []

  handlers() {
    const isNewNotification = oncePerSecond()
    return {
      readClipboard: () => this.clipboard,
      writeClipboard: (text: string) => {
        this.clipboard = text
        return true
      },
      notify: (notification: Json) => {
        const { kind, sessionId, tag } = notification
        if (isNewNotification(`${kind}:${sessionId ?? tag}`)) this.notifications.push(notification)
        return true
      },
      openExternal: (url: string) => void this.openedUrls.push(url),
      claimAmbientCue: oncePerSecond(),
      getBootProgress: () => {
        return { phase: 'backend.ready', message: '', progress: 94, running: true, error: null, timestamp: Date.now() }
      },
      getRecentLogs: () => ({ path: '', lines: [] }),
    }
  }
}

/** Every window reports the same event, and Desktop acts on the first. */
function oncePerSecond() {
  const seenAt = new Map<string, number>()
  return (key: string) => {
    if (Date.now() - (seenAt.get(key) ?? 0) < 1000) return false
    seenAt.set(key, Date.now())
    return true
  }
}
