import { lacksModel } from '../gateway/readiness'
import type { Bot } from './bot'
import type { Bots } from './bots'

export interface Trouble {
  /** A word or two, for a badge. */
  cause: string
  detail: string
}

/** Why a bot cannot run, as far as that is known without waking it. */
export function troubleOf({ roster, marks }: Bots, bot: Bot): Trouble | undefined {
  const machine = roster.machine(bot.connectionId)
  if (!machine) return undefined
  const { connection, state } = machine
  if (state.value.is === 'offline') return { cause: 'Offline', detail: `Cannot reach ${connection.transport.label}.` }
  const failure = marks.failureOf(bot.id)
  if (failure) return { cause: causeOf(failure), detail: failure }
  return lacksModel(connection, bot.details) ? { cause: 'No model', detail: 'Choose one in Edit Profile.' } : undefined
}

function causeOf(failure: string): string {
  if (/\b(402|429)\b|quota|rate.?limit|credits/i.test(failure)) return 'Quota'
  return /\b40[13]\b|api.?key|unauthori[sz]ed/i.test(failure) ? 'Sign-in' : 'Failed'
}
