import * as v from 'valibot'
import type { Connection } from './connection'
import { Usage } from './snapshot'
import type { GatewayEvent } from './transport'

const Completion = v.fallback(v.object({ usage: v.optional(Usage) }), {})

/** For the event that ends a turn, its session's use since that was loaded. */
export function usageIn({ type, payload }: GatewayEvent): Usage | undefined {
  return type === 'message.complete' ? v.parse(Completion, payload).usage : undefined
}

/** The tokens of a profile's routine runs. No RPC gives them, and the CLI gives only a total. It starts no backend. */
export async function routineTokens({ profiles }: Connection, profile: string, days: number): Promise<number> {
  const report = await profiles.cli(profile, 'insights', '--days', `${days}`, '--source', 'cron')
  const total = /Total tokens: +([\d,]+)/.exec(report)?.[1] ?? (report.includes('No sessions found') && '0')
  if (!total) throw new Error('Hermes reported in a form that Muster does not know.')
  return Number(total.replaceAll(',', ''))
}
