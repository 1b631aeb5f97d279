import * as v from 'valibot'
import { call, extra, text, time } from './rpc'
import type { Params, Socket } from './transport'

export const BOT_CHAT = 'Bot Chat'

export const ChatSummarySchema = v.object({
  id: v.string(),
  title: v.string(),
  /** The newest message, cut short. */
  preview: v.string(),
  at: v.number(),
  messages: v.number(),
})
export type ChatSummary = v.InferOutput<typeof ChatSummarySchema>

export const ProfileSchema = v.object({
  name: v.string(),
  displayName: v.string(),
  description: v.string(),
  model: v.string(),
  provider: v.string(),
  hasAvatar: v.boolean(),
  /** `ui_meta`, whole. Each feature checks its own part. */
  meta: v.record(v.string(), v.unknown()),
  /** Present where the gateway offers compare-and-swap. */
  revisions: v.optional(v.record(v.string(), v.number())),
  /** The Bot Chat. Null when the gateway knows of none; absent when it was not asked. */
  chat: v.nullish(ChatSummarySchema),
  /** Whether the gateway knows the Bot Chat by its title alone, and ignores the pinned id. */
  chatByTitle: v.optional(v.boolean()),
  /** The newest conversation that is not hidden. */
  latest: v.nullish(ChatSummarySchema),
})
export type Profile = v.InferOutput<typeof ProfileSchema>

/** A stored session, in a profile's row or in `session.list`. */
export const Summary = v.pipe(
  v.object({
    id: v.string(),
    resolved_id: text,
    root_title: text,
    title: text,
    preview: text,
    source: text,
    started_at: time,
    last_active: time,
    message_count: v.nullish(v.number(), 0),
  }),
  v.transform((row): ChatSummary => {
    const { id, resolved_id, root_title, title, preview, started_at, last_active, message_count } = row
    return {
      id: resolved_id || id,
      title: root_title || title,
      preview,
      at: last_active || started_at,
      messages: message_count,
    }
  }),
)

/** Upstream: tui_gateway/contracts/profiles_vault_complete_foreign_subagents.py, gateway/session_group_controls.py. */
const Row = v.pipe(
  v.object({
    name: v.string(),
    display_name: text,
    description: text,
    // A hand-edited config.yaml can put anything here.
    model: v.fallback(v.string(), ''),
    provider: v.fallback(v.string(), ''),
    has_avatar: v.nullish(v.boolean(), false),
    ui_meta: v.nullish(v.record(v.string(), v.unknown()), {}),
    ui_meta_revisions: extra(v.record(v.string(), v.number())),
    last_session: v.nullish(Summary),
    preferred_session: v.nullish(Summary),
    canonical_session: v.nullish(Summary),
  }),
  v.transform((row): Profile => {
    const chatByTitle = row.canonical_session !== undefined
    const titled = row.last_session && (row.last_session.title === BOT_CHAT ? row.last_session : null)
    return {
      name: row.name,
      displayName: row.display_name,
      description: row.description,
      model: row.model,
      provider: row.provider,
      hasAvatar: row.has_avatar,
      meta: row.ui_meta,
      revisions: row.ui_meta_revisions,
      chat: chatByTitle ? row.canonical_session : (row.preferred_session ?? titled),
      chatByTitle,
      latest: row.last_session,
    }
  }),
)

export async function readProfiles(socket: Socket, params: Params): Promise<Profile[]> {
  return (await call(socket, 'profiles.list', params, v.object({ profiles: v.array(Row) }))).profiles
}

/** A profile of which only the name is known. */
export function bareProfile(name: string): Profile {
  return { name, displayName: '', description: '', model: '', provider: '', hasAvatar: false, meta: {} }
}
