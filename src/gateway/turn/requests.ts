import * as v from 'valibot'
import { extra, text } from '../rpc'
import type { ApprovalChoice, Question, UserRequest } from './types'

const APPROVAL_CHOICES: ApprovalChoice[] = ['once', 'session', 'always', 'deny']

const Asked = v.object({
  qid: extra(v.string()),
  question: text,
  choices: v.nullish(v.array(v.string()), []),
  multi_select: extra(v.boolean()),
})

/** Upstream: tui_gateway/contracts/server_requests.py, gateway/session_pending_controls.py. */
const Payload = v.object({
  ...Asked.entries,
  request_id: text,
  prompt_id: text,
  command: text,
  description: text,
  allow_session: extra(v.boolean()),
  allow_permanent: extra(v.boolean()),
  questions: extra(v.array(Asked)),
  prompt: text,
  env_var: text,
})

/** Reads a request of one `topic` (approval, clarify, sudo or secret), from an event or a snapshot alike. */
export function parseRequest(topic: string, payload: unknown): UserRequest | undefined {
  const parsed = v.safeParse(Payload, payload)
  if (!parsed.success) return undefined
  const asked = parsed.output
  const id = asked.request_id || asked.prompt_id
  switch (topic) {
    case 'approval':
      return { id, kind: 'approval', command: asked.command, description: asked.description, choices: offered(asked) }
    case 'clarify':
      return { id, kind: 'questions', questions: (asked.questions?.length ? asked.questions : [asked]).map(question) }
    case 'sudo':
      return { id, kind: 'password' }
    case 'secret':
      return { id, kind: 'secret', prompt: asked.prompt, variable: asked.env_var }
    default:
      return undefined
  }
}

function offered({ choices, allow_session, allow_permanent }: v.InferOutput<typeof Payload>): ApprovalChoice[] {
  if (choices.length > 0) return APPROVAL_CHOICES.filter((choice) => choices.includes(choice))
  const allowed = { once: true, session: allow_session !== false, always: allow_permanent === true, deny: true }
  return APPROVAL_CHOICES.filter((choice) => allowed[choice])
}

function question(asked: v.InferOutput<typeof Asked>): Question {
  return { id: asked.qid, text: asked.question, choices: asked.choices, multiple: asked.multi_select === true }
}
