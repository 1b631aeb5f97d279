import { effect } from '@preact/signals'
import * as v from 'valibot'
import type { Bots } from '../bots/bots'
import { logFailure } from '../core/errors'
import { clip, oneLine } from '../core/text'
import { osNotifier } from '../host/os-notification'
import { Records } from '../storage/records'
import { StoredValue } from '../storage/stored-value'
import type { Inbox } from './inbox'

/** Approvals and questions are absent: Desktop notifies for those itself, in hidden sessions too. */
export const NOTIFIED = {
  mention: 'Asks for you',
  'sign-off': 'Needs sign-off',
  'failed-turn': 'Turn failed',
  'failed-routine': 'Routine failed',
  routine: 'Routine finished',
  handoff: 'Hand-off ended',
  room: 'Room settled',
}

/** The times are `hh:mm`. */
const SettingsSchema = v.object({ kinds: v.array(v.string()), quiet: v.boolean(), start: v.string(), end: v.string() })
export type NotificationSettings = v.InferOutput<typeof SettingsSchema>

const DEFAULTS = {
  kinds: ['mention', 'sign-off', 'failed-turn', 'failed-routine'],
  quiet: false,
  start: '22:00',
  end: '07:00',
}

/** By this computer's clock. An end that is not after the start is on the next day. */
export function isQuiet({ quiet, start, end }: NotificationSettings, at: Date): boolean {
  const time = at.toTimeString().slice(0, 5)
  return quiet && (start < end ? time >= start && time < end : time >= start || time < end)
}

/** The focused window claims news first, so nobody is notified who is looking at Desktop. */
const FOCUSED_MS = 300
const AWAY_MS = 1500
/** What happened this long before Muster started is not news. It allows for another machine's clock. */
const STALE_MS = 60_000
const KEPT_CLAIMS = 1000

export interface Notifications {
  settings: StoredValue<NotificationSettings>
  /** False on a Desktop that cannot notify for a plugin. */
  able: boolean
}

/** OS notifications for what arrives in the inbox, once across windows and reloads. */
export function startNotifying({ services, roster }: Bots, inbox: Inbox, onActivate: () => void): Notifications {
  const { clock } = services
  const since = clock.now() - STALE_MS
  const notifier = osNotifier(services)
  const settings = new StoredValue(services, { name: 'notifications', version: 1, schema: SettingsSchema }, DEFAULTS)
  const claims = new Records(services.database, {
    name: 'notified',
    version: 1,
    schema: v.array(v.string()),
    expendable: true,
  })
  const seen = new Set<string>()
  let gathering = false

  const unseen = () =>
    [...inbox.items.value.filter(({ announced }) => !announced), ...inbox.recent.value.value].filter(
      ({ id, kind, at }) => kind in NOTIFIED && at >= since && !seen.has(id),
    )

  async function send(): Promise<void> {
    if (!document.hasFocus()) await notifier?.audible()
    let news = unseen()
    gathering = false
    for (const { id } of news) seen.add(id)
    // Without storage, a notification from each window is better than none.
    await claims
      .update('', (claimed = []) => {
        news = news.filter(({ id }) => !claimed.includes(id))
        return [...claimed, ...news.map(({ id }) => id)].slice(-KEPT_CLAIMS)
      })
      .catch(logFailure('Could not record a notification'))
    const chosen = settings.value.peek()
    const [first, ...more] = news.filter(({ kind }) => chosen.kinds.includes(kind))
    if (!first || isQuiet(chosen, new Date(clock.now()))) return
    const who = first.bot ? `${roster.titleOf(first.bot)} · ` : ''
    const rest = more[0] ? `\nAnd ${more.length} more` : ''
    notifier?.notify({ title: who + first.place, body: clip(oneLine(first.text), 140) + rest, onActivate })
  }

  services.lifetime.add(
    effect(() => {
      if (!unseen()[0] || gathering) return
      gathering = true
      clock.after(document.hasFocus() ? FOCUSED_MS : AWAY_MS, () => void send().catch(logFailure('Could not notify')))
    }),
  )
  return { settings, able: Boolean(notifier) }
}
