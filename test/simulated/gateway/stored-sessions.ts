import { seconds, stamp } from './clock'
import type { Admission } from './kinds/shared/admissions'
import type { Profile } from './profile'
import { cut, hexId, type Params, RpcError } from './wire'

export interface Row {
  role: 'user' | 'assistant' | 'tool'
  text: string
  timestamp: number
  row_id: number
  /** What the model is given, where that differs from `text`. */
  modelText?: string
  /** Seen by the model and counted, but left out of history. */
  hidden?: boolean
  tool?: { name: string; context: string; args: Params }
}

export type NewRow = Omit<Row, 'timestamp' | 'row_id'>

export interface StoredSession {
  id: string
  title: string
  hidden: boolean
  source: string
  started_at: number
  rows: Row[]
  /** The system prompt, from the first model call on. */
  system?: string
  /** The session that took over when compression rotated the id. */
  continuedBy?: string
  /** Set while a turn runs, so a crash leaves it behind. */
  unfinished?: { prompt: string; at: number; attempts: number }
  /** Shared kind only: its prompts, and the settings of one that does not follow its profile. */
  admissions?: Admission[]
  frozen?: { model: string; toolsets: string[] }
}

export const newSession = (fields: Partial<StoredSession> = {}): StoredSession => ({
  id: `${stamp()}_${hexId(6)}`,
  title: '',
  hidden: false,
  source: 'desktop',
  started_at: seconds(),
  rows: [],
  ...fields,
})

let lastRowId = 0

export function append(session: StoredSession, row: NewRow): Row {
  lastRowId = Math.max(lastRowId, session.rows.at(-1)?.row_id ?? 0) + 1
  const stored = { timestamp: seconds(), ...row, row_id: lastRowId }
  session.rows.push(stored)
  return stored
}

export const byId = (profile: Profile, id: string) => profile.sessions.find((session) => session.id === id)

export const byTitle = (profile: Profile, title: string) =>
  title ? profile.sessions.find((session) => session.title === title) : undefined

export function newestPart(profile: Profile, session: StoredSession): StoredSession {
  const next = session.continuedBy && byId(profile, session.continuedBy)
  return next ? newestPart(profile, next) : session
}

/** The parts of a conversation up to `session`, oldest first. */
export function lineage(profile: Profile, session: StoredSession): StoredSession[] {
  const earlier = profile.sessions.find((other) => other.continuedBy === session.id)
  return earlier ? [...lineage(profile, earlier), session] : [session]
}

export function checkTitle(profile: Profile, session: StoredSession, title: string) {
  const length = [...title].length
  if (length > 100) throw new RpcError(4022, `Title too long (${length} chars, max 100)`)
  const holder = byTitle(profile, title)
  if (holder && holder !== session) {
    throw new RpcError(4022, `Title '${title}' is already in use by session ${holder.id}`)
  }
}

export const lastActive = (session: StoredSession) => session.rows.at(-1)?.timestamp ?? session.started_at

/** Latest activity first. */
export const listed = (profile: Profile, includeHidden: boolean) =>
  profile.sessions
    .filter((session) => session.source !== 'tool' && !session.continuedBy && (includeHidden || !session.hidden))
    .reverse()
    .sort((a, b) => lastActive(b) - lastActive(a))

export const listRow = (session: StoredSession) => ({
  id: session.id,
  title: session.title,
  preview: cut(session.rows.find((row) => row.role === 'user')?.text ?? '', 60),
  started_at: session.started_at,
  message_count: session.rows.length,
  source: session.source,
})

export const summary = (session: StoredSession) => ({
  id: session.id,
  title: session.title,
  preview: cut(session.rows.findLast((row) => !row.tool && row.text)?.text.replace(/\s+/g, ' ') ?? '', 80),
  started_at: session.started_at,
  last_active: lastActive(session),
  message_count: session.rows.length,
})

export const messagesOf = (rows: Row[]) =>
  rows
    .filter((row) => !row.hidden && (row.tool || row.text.trim()))
    .map(({ role, text, timestamp, row_id, tool }) => (tool ? { role, ...tool } : { role, text, timestamp, row_id }))
