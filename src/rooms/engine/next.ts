import type { Limit } from './entries'
import type { Call, RoomState } from './state'

export interface Limits {
  rounds: number
  messages: number
  /** No budget when absent. */
  tokens?: number
}

export const DEFAULT_LIMITS: Limits = { rounds: 3, messages: 10 }

export type Step =
  | { kind: 'start'; bot: string }
  | { kind: 'unseat'; bot: string }
  | { kind: 'pause'; limit: Limit; allowed: number; waiting: string[] }

/** What happens next. Nothing means that the room is settled, paused, or waiting for a turn to end. */
export function nextSteps(state: RoomState, seated: readonly string[], limits: Limits): Step[] {
  const due = [...state.waiting, ...state.working.filter((work) => !work.stopping)].map((call) => call.bot)
  const gone = [...new Set(due)].filter((bot) => !seated.includes(bot))
  if (gone.length > 0) return gone.map((bot) => ({ kind: 'unseat', bot }))

  const [head] = state.waiting
  if (!head || state.paused) return []
  const idle = state.working.length === 0
  if (!idle && state.style !== 'parallel') return []

  const starts: Step[] = []
  for (const call of state.style === 'parallel' ? state.waiting : [head]) {
    const busy = state.working.some((work) => work.bot === call.bot)
    // Every turn under way may become a message, so each one reserves its place in the limit.
    if (!busy && !limitOn(call, state, limits, state.working.length + starts.length)) {
      starts.push({ kind: 'start', bot: call.bot })
    }
  }
  const limit = idle && starts.length === 0 && limitOn(head, state, limits, 0)
  if (!limit) return starts
  return [{ kind: 'pause', limit, allowed: limits[limit] ?? 0, waiting: state.waiting.map((call) => call.bot) }]
}

function limitOn(call: Call, { spent }: RoomState, limits: Limits, reserved: number): Limit | undefined {
  if (limits.tokens !== undefined && spent.tokens >= limits.tokens) return 'tokens'
  if (spent.messages + reserved >= limits.messages) return 'messages'
  return call.round > limits.rounds ? 'rounds' : undefined
}
