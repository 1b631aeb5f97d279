import { sleep } from '../core/clock'
import type { Services } from './services'

interface OsNotification {
  title: string
  body: string
  onActivate(): void
}

interface NotifyingContext {
  os?: { notify?(notification: OsNotification): void }
}

interface Notifier {
  /** Desktop shows it only while this window is in the background, and drops a second one within a second. */
  notify(notification: OsNotification): void
  /** Resolves once a notification would get through. */
  audible(): Promise<void>
}

/** Desktop drops every notification for 4 s after any socket opens, and reaching a bot's own backend opens one. */
const HUSH_MS = 4200

/** Undefined on a Desktop that cannot notify for a plugin. */
export function osNotifier({ desktop, clock, lifetime }: Services): Notifier | undefined {
  const { os } = desktop.context as NotifyingContext
  if (!os?.notify) return undefined
  let openedAt = clock.now()
  lifetime.add(
    desktop.host.onEvent('*', ({ type }) => {
      if (type === 'gateway.ready') openedAt = clock.now()
    }),
  )
  return {
    notify: os.notify.bind(os),
    async audible() {
      while (Math.abs(clock.now() - openedAt) < HUSH_MS) await sleep(clock, 200)
    },
  }
}
