import * as v from 'valibot'

export interface Tokens {
  input: number
  output: number
}

/** What it takes to find a turn again after a reload. */
export const TicketSchema = v.object({
  /** The profile whose backend runs the turn. On any other the session would look idle. */
  backend: v.string(),
  session: v.string(),
  /** The live session's counters before the turn. They start from nothing whenever a session is loaded. */
  before: v.optional(v.object({ live: v.string(), input: v.number(), output: v.number() })),
})
export type Ticket = v.InferOutput<typeof TicketSchema>

export interface ToolStep {
  tool: string
  detail: string
}

export interface TurnFile {
  name: string
  mime: string
  /** Empty for a file that is given by `path`. */
  base64: string
  /** Where it already is on the gateway's disk. */
  path?: string
}

export type ApprovalChoice = 'once' | 'session' | 'always' | 'deny'

export interface Question {
  /** Absent when the request is a single question. */
  id?: string
  text: string
  choices: string[]
  multiple: boolean
}

/** Something that a bot cannot go on without. */
export type UserRequest = { id: string } & (
  | { kind: 'approval'; command: string; description: string; choices: ApprovalChoice[] }
  | { kind: 'questions'; questions: Question[] }
  | { kind: 'password' }
  | { kind: 'secret'; prompt: string; variable: string }
)

/** One text for each question; otherwise a single choice, password or secret. An empty text declines. */
export type Answer = string[]

export interface TurnProgress {
  /** `queued`: the conversation is busy with something else. `offline`: the gateway is out of reach. */
  phase: 'starting' | 'queued' | 'working' | 'offline'
  text: string
  steps: ToolStep[]
  /** The step that is running now. */
  tool?: ToolStep
  requests: UserRequest[]
}

export type Ending =
  /** `text` is the closing message; `preamble` is what the bot said before its last tool. */
  | { outcome: 'replied'; text: string; preamble: string }
  | { outcome: 'stopped'; text: string }
  | { outcome: 'failed' | 'uncertain'; reason: string }

/** `written` is what had streamed by the end, which is all there is of a turn that broke off. */
export type TurnResult = Ending & { written?: string; steps: ToolStep[]; tokens?: Tokens; model?: string }

/** Where one prompt stands, as far as the gateway can tell. */
export type Whereabouts =
  /** `text` is the reply so far, on gateways that keep it. */
  | { state: 'running'; text?: string }
  | { state: 'queued' }
  | { state: 'ended'; ending: Ending; steps?: ToolStep[] }
  /** The gateway has no trace of it, and would have one had it arrived. */
  | { state: 'absent' }
