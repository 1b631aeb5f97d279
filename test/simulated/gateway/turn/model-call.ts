import type { ModelCall } from '../../../script'
import type { LiveSession } from '../live-session'
import { setting, TOOLSETS } from '../profile'
import type { NewRow } from '../stored-sessions'
import { isRecord } from '../wire'

export interface ModelRecord extends ModelCall {
  /** The profile that the calling process was started on. */
  backend: string
  /** The stored id. */
  session: string
  title: string
  model: string
  at: number
}

const PROTOCOL_HEADING = '## Messaging other agents'

export const toolsOf = (session: LiveSession) => session.toolsets.flatMap((name) => TOOLSETS[name] ?? [])

export function modelCall(session: LiveSession, images: number): ModelRecord {
  const messages = alternating(session.context)
  const asked = messages.findLastIndex((message) => message.role === 'user')
  return {
    profile: session.profile.name,
    prompt: messages[asked]?.text ?? '',
    messages,
    toolResults: messages.slice(asked).flatMap((message) => (message.role === 'tool' ? [message.text] : [])),
    system: systemPrompt(session),
    tools: toolsOf(session),
    images,
    apiKey: apiKey(session),
    backend: session.backend.name,
    session: session.stored.id,
    title: session.title,
    model: session.model,
    at: Date.now(),
  }
}

/** User rows with no reply between them reach the model as one, which is how a failed prompt comes back. */
function alternating(rows: NewRow[]) {
  const messages: ModelCall['messages'] = []
  for (const { role, text, modelText = text } of rows) {
    const last = messages.at(-1)
    if (role === 'user' && last?.role === 'user') last.text += `\n\n${modelText}`
    else messages.push({ role, text: modelText })
  }
  return messages
}

/** `key_env` reads the bot's own `.env`, but a placeholder in `api_key` is filled in from its surroundings. */
function apiKey({ profile, surroundings: { env } }: LiveSession): string {
  const written: string | undefined = setting(profile, 'model.api_key')
  if (written) return written.replace(/\$\{(\w+)\}/g, (whole, name) => env[name] ?? whole)
  const name = setting(profile, 'model.key_env') ?? 'OPENAI_API_KEY'
  return profile.env[name] ?? env[name] ?? ''
}

/** Stored with the session, so an edited SOUL reaches only new ones and Bot Chats that carry the protocol. */
function systemPrompt(session: LiveSession): string {
  const { profile, stored } = session
  const protocol = session.title === 'Bot Chat' ? messagingSection(session) : ''
  if (protocol || stored.system === undefined) {
    stored.system = [profile.soul, profile.memory, protocol].filter(Boolean).join('\n\n')
  }
  return stored.system
}

function messagingSection({ profile, backend, hermes }: LiveSession): string {
  if (!hermes.kind.traits.teachesMessaging || setting(profile, 'agent.bot_mode_protocol') === false) return ''
  if (!backend.protocols.has(profile.name)) {
    const all = [...hermes.profiles.values()]
    const wanted = all.some((it) => isRecord(it.ui_meta['hermes-bots'])) && !profile.soul.includes(PROTOCOL_HEADING)
    const teammates = all.filter((it) => it !== profile).map((it) => it.name)
    backend.protocols.set(profile.name, wanted ? `${PROTOCOL_HEADING}\nTeammates: ${teammates.join(', ')}` : '')
  }
  return backend.protocols.get(profile.name)!
}
