import type { ModelCall } from '../script'

type Content = string | null | { type: string; text?: string }[]

export interface ChatRequest {
  messages: { role: string; content: Content }[]
  tools?: { function: { name: string } }[]
  stream?: boolean
}

/** A call that Hermes makes for itself, not as part of a turn. */
export type SideKind = 'title' | 'approval' | 'review' | 'other'

const partsOf = (content?: Content) =>
  typeof content === 'string' ? [{ type: 'text', text: content }] : (content ?? [])
const textOf = (content?: Content) =>
  partsOf(content)
    .flatMap((part) => part.text ?? [])
    .join('\n')

export function readCall(request: ChatRequest, apiKey: string): ModelCall {
  const isSystem = ({ role }: { role: string }) => role === 'system' || role === 'developer'
  const system = textOf(request.messages.find(isSystem)?.content)
  const conversation = request.messages.filter((message) => !isSystem(message))
  const messages = conversation.map(({ role, content }) => ({ role, text: textOf(content) })) as ModelCall['messages']
  const newest = messages.findLastIndex(({ role }) => role === 'user')
  return {
    // Hermes names the profile in every agent's system prompt, and in no other.
    profile: system.match(/^Active Hermes profile: ([\w-]+)\./m)?.[1] ?? '',
    prompt: messages[newest]?.text ?? '',
    messages,
    toolResults: messages.slice(newest + 1).flatMap(({ role, text }) => (role === 'tool' ? text : [])),
    system,
    tools: request.tools?.map((tool) => tool.function.name) ?? [],
    images: partsOf(conversation[newest]?.content).filter(({ type }) => type === 'image_url').length,
    apiKey,
  }
}

export function sideKindOf({ profile, prompt, system }: ModelCall): SideKind | undefined {
  if (profile) return prompt.startsWith('Review the conversation above') ? 'review' : undefined
  if (system.includes('security reviewer')) return 'approval'
  return /\btitle\b/.test(system) ? 'title' : 'other'
}
