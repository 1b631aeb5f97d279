import type { TurnResult } from '../gateway/turn/types'
import type { EntryOf } from './engine/entries'
import { isPass, withoutClosingPass, withoutPossiblePass } from './engine/pass'

type Outcome = Pick<EntryOf<'turn'>, 'outcome' | 'text' | 'reason'>

/** How a turn's result reads in a room, where saying nothing is an outcome of its own. */
export function outcomeOf(result: TurnResult): Outcome {
  if (result.outcome === 'stopped') return { outcome: 'stopped', text: withoutPossiblePass(result.text) }
  if (result.outcome !== 'replied') {
    return { outcome: result.outcome, text: withoutPossiblePass(result.written ?? ''), reason: result.reason }
  }
  if (isPass(result.text)) return { outcome: 'passed', text: '' }
  return { outcome: 'replied', text: [result.preamble, withoutClosingPass(result.text)].filter(Boolean).join('\n\n') }
}
