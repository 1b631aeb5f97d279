import type { ChatMessage } from '../snapshot'
import type { Ending, Whereabouts } from './types'

/** Hermes reports a model that said nothing, or was cut off before it did, with a notice in place of the reply. */
export function endingOf(text: string, preamble: string): Ending {
  if (text.startsWith('Operation interrupted')) return { outcome: 'stopped', text: preamble }
  const silent = text.trim() === '' || text === '(empty)'
  if (silent && preamble) return endingOf(preamble, '')
  if (silent) return { outcome: 'failed', reason: 'The model gave an empty reply.' }
  if (text.startsWith('⚠️ No reply:')) return { outcome: 'failed', reason: text.replace('⚠️ ', '') }
  return { outcome: 'replied', text, preamble }
}

/**
 * What became of a prompt that is no longer running, read from the stored conversation.
 * Only rows between that prompt and the next one count, so an older answer can never pass for its reply.
 */
export function findInTranscript(messages: ChatMessage[], ref: string): Whereabouts {
  const asked = messages.findLastIndex((message) => message.role === 'user' && message.text.includes(ref))
  if (asked < 0) {
    const compacted = messages.some((message) => message.text.startsWith('[CONTEXT COMPACTION'))
    return compacted ? uncertain('The conversation was compacted, and no longer shows this turn.') : { state: 'absent' }
  }
  const rest = messages.slice(asked + 1).filter((message) => message.role !== 'system')
  const nextPrompt = rest.findIndex((message) => message.role === 'user' && !message.text.startsWith('[System:'))
  const rows = rest.slice(0, nextPrompt < 0 ? undefined : nextPrompt)
  const last = rows.at(-1)
  if (last?.role !== 'assistant') return uncertain('Hermes received the prompt, but has no reply to it.')
  const earlier = rows.slice(0, -1).filter((row) => row.role === 'assistant' && row.text)
  return {
    state: 'ended',
    ending: endingOf(last.text, earlier.map((row) => row.text).join('\n\n')),
    steps: rows.filter((row) => row.role === 'tool').map((row) => ({ tool: row.tool || 'tool', detail: row.text })),
  }
}

export function uncertain(reason: string): Whereabouts {
  return { state: 'ended', ending: { outcome: 'uncertain', reason } }
}
