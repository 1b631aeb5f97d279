import type { LiveSession } from './live-session'
import { setting } from './profile'
import { append, newSession } from './stored-sessions'

/** Replaces all but the last `keep` rows by a summary. Every row gets a new id; the session may too. */
export function compress(session: LiveSession, keep = 2) {
  const { stored, profile } = session
  const before = stored.rows.length
  const kept = stored.rows.slice(Math.max(0, before - keep))
  if (setting(profile, 'compression.in_place') === false && !session.hermes.kind.traits.oneId) {
    session.stored = newSession({ title: stored.title, hidden: stored.hidden, source: stored.source })
    stored.continuedBy = session.stored.id
    stored.title = ''
  }
  session.stored.rows = []
  append(session.stored, { role: 'user', text: '[CONTEXT COMPACTION] Summary of earlier turns.' })
  append(session.stored, { role: 'assistant', text: 'Understood.', hidden: true })
  for (const row of kept) append(session.stored, row)
  session.context = [...session.stored.rows]
  session.spent.compressions++
  session.persist()
  session.emit('status.update', { kind: 'compacted', text: 'Context compacted' })
  session.emit('session.info', session.info)
  const after = session.stored.rows.length
  return { removed: Math.max(0, before - after), before_messages: before, after_messages: after }
}
