import { type ReadonlySignal, signal } from '@preact/signals'
import * as v from 'valibot'
import type { Clock } from '../core/clock'
import { logFailure } from '../core/errors'
import type { Lifetime } from '../core/lifetime'
import type { Host } from './sdk'

const BOT_MODE = 'hermes-bots'
const DECISIONS = 'hermes.desktop.pluginDecisions.v2'

/** Whether the Bot Mode that ships inside Desktop is switched on. It is, unless the user has said otherwise. */
export function watchBotMode(host: Host, clock: Clock, lifetime: Lifetime): ReadonlySignal<boolean> {
  const on = signal(false)
  // Desktops without main-area tabs are older than the bundled Bot Mode.
  if (!host.openWorkspace) return on
  const read = (): void => {
    on.value = (host.pluginDecisions?.get() ?? storedDecisions())[BOT_MODE] !== false
  }
  read()
  if (host.pluginDecisions) lifetime.add(host.pluginDecisions.listen(read))
  else {
    // Desktop 0.20.4 announces nothing. The switch is flipped by a click, here or in another window.
    const readSoon = (): void => void clock.after(0, read)
    for (const type of ['click', 'storage']) {
      addEventListener(type, readSoon, true)
      lifetime.add(() => removeEventListener(type, readSoon, true))
    }
  }
  return on
}

function storedDecisions(): Record<string, unknown> {
  try {
    return v.parse(v.record(v.string(), v.unknown()), JSON.parse(localStorage.getItem(DECISIONS) ?? '{}'))
  } catch (error) {
    // Desktop, too, reads a damaged list as no decisions.
    return logFailure('Could not tell whether Bot Mode is on')(error) ?? {}
  }
}
