import { clip, oneLine } from '../core/text'
import type { JobSettings } from '../gateway/cron/cron'
import type { Schedule } from './cron'
import { wireForm } from './schedule'

export interface RoutineDraft {
  /** The beginning of the prompt, unless given. */
  title?: string
  prompt: string
  schedule: Schedule
  /** How many times it runs in all. Zero for no limit. */
  limit?: number
  /** Each run sees the output of the one before. */
  continuity?: boolean
  /** The id of a room to report into. */
  room?: string
  paused?: boolean
  /** Where the gateway can. It costs the bot one more turn for each run. */
  toBotChat?: boolean
}

/** The prompt travels as one argument of a command, and Windows allows 32,767 characters for them all. */
export const MAX_PROMPT = 16_000
export const TOO_LONG = `Keep the task under ${MAX_PROMPT} characters.`

/** What Hermes is sent for the parts of a draft that are given. `tag` goes in front of the title. */
export function settingsOf(draft: Partial<RoutineDraft>, tag: string): Partial<JobSettings> {
  const { schedule, limit, continuity } = draft
  const prompt = draft.prompt?.trim()
  if (prompt === '') throw new Error('Say what the routine should do.')
  if (prompt && prompt.length > MAX_PROMPT) throw new Error(TOO_LONG)
  if (limit !== undefined && !(Number.isSafeInteger(limit) && limit >= 0)) {
    throw new Error('The run limit is a whole number.')
  }
  const title = draft.title === undefined ? '' : clip(oneLine(draft.title) || oneLine(prompt ?? ''), 60)
  return {
    name: title ? tag + title : undefined,
    prompt,
    schedule: schedule && wireForm(schedule),
    limit: schedule?.kind === 'once' ? 1 : limit,
    continuity,
  }
}
