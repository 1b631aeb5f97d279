import * as v from 'valibot'
import type { Bots } from '../bots/bots'
import { logFailure } from '../core/errors'
import { onEveryEvent } from '../gateway/every-event'
import { usageIn } from '../gateway/usage'
import type { Format } from '../storage/format'
import { Records } from '../storage/records'
import type { Spend } from './tally'

/** A live session's counter as a turn ended. */
const ReadingSchema = v.object({
  at: v.number(),
  bot: v.string(),
  live: v.string(),
  chat: v.string(),
  model: v.string(),
  total: v.number(),
})
type Reading = v.InferOutput<typeof ReadingSchema>
export const READING_FORMAT: Format<Reading> = { name: 'usage reading', version: 1, schema: ReadingSchema }

/**
 * Counts the turns that this Desktop sees in bots' own chats. A reading is stored under its own value, so hearing it
 * again, in any window, adds nothing; and a turn that went unheard is made up for by the next reading.
 */
export class ChatMeter {
  private readonly readings: Records<Reading>

  constructor({ services, activity }: Bots) {
    this.readings = new Records(services.database, READING_FORMAT)
    services.lifetime.add(
      onEveryEvent(services.connections, (event) => {
        const { input, output = 0, model = '' } = usageIn(event) ?? {}
        const live = event.session_id ?? ''
        const { bot, stored: chat = '' } = activity.chats.peek().get(live) ?? {}
        if (!bot || !input) return
        const reading = { at: services.clock.now(), bot, live, chat, model, total: input + output }
        this.readings
          .update(`${live} ${input} ${output}`, (first) => first ?? reading)
          .catch(logFailure('Could not count a turn'))
      }),
    )
  }

  /** `elsewhere` holds the sessions that room logs count. */
  async spends(elsewhere: ReadonlySet<string>): Promise<{ spends: Spend[]; damaged: number }> {
    const stored = [...(await this.readings.all()).values()]
    const readings = stored.filter((reading): reading is Reading => !(reading instanceof Error))
    const totals = new Map<string, number>()
    const spends = readings
      .filter(({ chat }) => !elsewhere.has(chat))
      .sort((a, b) => a.at - b.at || a.total - b.total)
      .map(({ at, bot, live, model, total }) => {
        const before = totals.get(live) ?? 0
        totals.set(live, total)
        // The counter starts again when the gateway rebuilds the session's agent.
        return { at, bot, model, tokens: total < before ? total : total - before }
      })
    return { spends, damaged: stored.length - readings.length }
  }
}
