import type { BotId } from '../bots/bot'
import type { TurnProgress } from '../gateway/turn/types'
import { withoutPossiblePass } from './engine/pass'
import type { Work } from './engine/state'
import type { Room } from './room'
import { OUTCOME_WORDS } from './wording'

const PHASES = { starting: 'starting', queued: 'busy elsewhere', offline: 'reconnecting', working: 'thinking' }

export function workState(work: Work, progress: TurnProgress | undefined): string {
  if (work.stopping) return 'stopping'
  if (progress?.phase !== 'working') return PHASES[progress?.phase ?? 'starting']
  if (progress.requests.length > 0) return 'needs you'
  if (progress.tool) return `using ${progress.tool.tool}`
  return withoutPossiblePass(progress.text) ? 'writing' : 'thinking'
}

/** In a word or two. Empty for a member who has replied or was not asked. */
export function memberState(room: Room, id: BotId): string {
  const { working, waiting, troubles } = room.log.state.value
  const mine = ({ bot }: { bot: BotId }): boolean => bot === id
  const work = working.find(mine)
  if (work) return workState(work, room.turns.progress.value[work.id])
  if (waiting.some(mine)) return 'waiting'
  const trouble = troubles.find(mine)
  if (trouble) return OUTCOME_WORDS[trouble.outcome]
  if (room.definition.value.muted.includes(id)) return 'muted'
  const entries = room.log.entries.value
  const since = entries.slice(entries.findLastIndex(({ kind }) => kind === 'user' || kind === 'topic') + 1)
  const outcomes = since.flatMap((entry) => (entry.kind === 'turn' && mine(entry) ? entry.outcome : []))
  if (outcomes.at(-1) === 'stopped') return 'stopped'
  return outcomes.includes('passed') && !outcomes.includes('replied') ? 'passed' : ''
}
