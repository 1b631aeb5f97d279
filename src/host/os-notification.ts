import type { Desktop } from './desktop'

interface OsNotification {
  title: string
  body: string
  onActivate(): void
}

interface NotifyingContext {
  os?: { notify?(notification: OsNotification): void }
}

/** Desktop shows it only while this window is in the background, and drops a second one within a second. */
export function osNotifier({ context }: Desktop): ((notification: OsNotification) => void) | undefined {
  const { os } = context as NotifyingContext
  return os?.notify?.bind(os)
}
