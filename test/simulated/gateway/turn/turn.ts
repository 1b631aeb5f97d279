import type { ModelStep } from '../../../script'
import { seconds, sleep, until } from '../clock'
import type { Admission } from '../kinds/shared/admissions'
import type { LiveSession } from '../live-session'
import type { Socket } from '../socket'
import { byTitle, type NewRow } from '../stored-sessions'
import { hexId } from '../wire'
import { modelCall, toolsOf } from './model-call'

export interface Prompt {
  text: string
  images?: string[]
  hidden?: boolean
  /** The socket that sent it, which takes the stream when a queued prompt starts. */
  socket?: Socket
  /** Shared kind only. */
  admission?: Admission
  /** For a turn that the backend restarts after a crash: the original text, and which try this is. */
  recovery?: { prompt: string; attempts: number }
}

export interface Outcome {
  /** Null when a stop came during a tool call. */
  text: string | null
  status: 'complete' | 'interrupted' | 'error'
  error?: string
  recoverable?: boolean
}

const NO_REPLY = '⚠️ No reply: the model returned empty content after retries and any fallback providers.'
const CORRECTED =
  '[Context from the interrupted assistant response]\n[This response was interrupted by a user correction.]'

const failure = (error: string): Outcome => ({ text: error, status: 'error', error, recoverable: true })

/** One prompt's model calls and tool calls. */
export class Turn {
  readonly startedAt = seconds()
  /** Every delta so far, across tool calls. */
  streamed = ''
  outcome?: Outcome
  /** The session's rows as they were before this turn. */
  readonly before: NewRow[]
  /** Texts waiting for a tool result to carry them. Those left over run as the next turn. */
  readonly steers: string[] = []
  private readonly stop = new AbortController()
  /** Set while the model is being waited for. */
  private request?: AbortController
  private corrections: string[] = []
  /** The deltas of the current model call. */
  private segment = ''

  constructor(
    readonly session: LiveSession,
    readonly prompt: Prompt,
  ) {
    this.before = [...session.context]
  }

  get signal() {
    return this.stop.signal
  }

  interrupt() {
    this.stop.abort()
    this.request?.abort()
  }

  /** Folds `text` into this turn. False once the turn is past taking it. */
  redirect(text: string): boolean {
    if (this.outcome || this.signal.aborted) return false
    if (this.request) this.corrections.push(text)
    else this.steers.push(text)
    this.request?.abort()
    return true
  }

  async run(): Promise<Outcome> {
    const { session } = this
    try {
      await sleep(0, this.signal)
      this.outcome = session.model ? await this.converse() : failure('No LLM provider configured.')
    } catch (error) {
      if (!this.signal.aborted) console.error('The simulated turn crashed', error)
      this.outcome = this.signal.aborted ? { text: this.segment, status: 'interrupted' } : failure(String(error))
    }
    if (!session.backend.running) return this.outcome
    if (this.outcome.status === 'interrupted' && this.segment) session.record({ role: 'assistant', text: this.segment })
    session.stored.unfinished = undefined
    return this.outcome
  }

  private async converse(): Promise<Outcome> {
    const { session } = this
    this.begin()
    let empties = 0
    let errors = 0
    for (;;) {
      const step = await this.callModel()
      if (!step) continue
      if (step.error) {
        const cause = `HTTP ${step.error.status}: ${step.error.message}`
        if (step.error.status !== 429 && step.error.status < 500) return failure(cause)
        if (++errors === 3) return failure(`API call failed after 3 retries: ${cause}`)
        await sleep(session.hermes.timing.retryMs, this.signal)
      } else if (step.tool) {
        await this.useTool(step.tool)
        if (!this.signal.aborted) continue
        session.record({ role: 'assistant', text: 'Operation interrupted.' })
        return { text: null, status: 'interrupted' }
      } else if (this.segment.trim()) {
        const text = this.segment.trim()
        session.record({ role: 'assistant', text })
        session.emit('reasoning.available', { text })
        return { text, status: 'complete' }
      } else if (++empties === 4) {
        session.record({ role: 'assistant', text: '(empty)' })
        return { text: NO_REPLY, status: 'complete' }
      } else {
        await sleep(session.hermes.timing.emptyRetryMs, this.signal)
      }
    }
  }

  private begin() {
    const { session } = this
    const { text, images = [], hidden, recovery } = this.prompt
    if (recovery) session.emit('message.start')
    session.emit('message.start')
    session.stored.unfinished = { prompt: text, attempts: 0, ...recovery, at: seconds() }
    const shown = [text, ...images.map((path) => `@image:${path}`)].join('\n')
    session.record({ role: 'user', text: shown, hidden, modelText: images.length ? text : undefined })
    if (session.stored.title) return
    const opening = text.split('\n')[0]!.slice(0, 48)
    let title = opening
    for (let n = 2; byTitle(session.profile, title); n++) title = `${opening} #${n}`
    session.stored.title = title
    session.emit('session.title', { session_id: session.stored.id, title })
  }

  /** Gives nothing when a redirect cut the call short. */
  private async callModel(): Promise<ModelStep | undefined> {
    const { session } = this
    this.signal.throwIfAborted()
    this.segment = ''
    this.request = new AbortController()
    const { signal } = this.request
    try {
      const call = modelCall(session, this.prompt.images?.length ?? 0)
      session.hermes.calls.push(call)
      session.emit('thinking.delta', { text: 'musing...' })
      const answer = await until(session.hermes.script(call), signal)
      const step = typeof answer === 'string' ? { text: answer } : answer
      await sleep(step.delayMs ?? 0, signal)
      if (!step.error) await this.stream(step, signal)
      return step
    } catch (error) {
      if (this.signal.aborted || !signal.aborted) throw error
      const text = this.corrections.splice(0).join('\n\n')
      session.record({ role: 'assistant', text: this.segment, hidden: !this.segment })
      session.record({ role: 'user', text, modelText: `${CORRECTED}\n\n${text}` })
      return undefined
    } finally {
      this.request = undefined
    }
  }

  private async stream({ text = '', chunkMs, hold, tokens }: ModelStep, signal: AbortSignal) {
    const pieces = typeof text === 'string' ? (text.match(/\s*\S+|\s+$/g) ?? []) : text
    for (const [index, piece] of pieces.entries()) {
      if (index && chunkMs) await sleep(chunkMs, signal)
      this.segment += piece
      this.streamed += piece
      this.session.emit('message.delta', { text: piece })
    }
    if (hold) await until(hold, signal)
    const { spent } = this.session
    spent.input += tokens?.input ?? 100
    spent.output += tokens?.output ?? 10
    spent.calls++
  }

  private async useTool({ name, args }: NonNullable<ModelStep['tool']>) {
    const { session } = this
    const { tools } = session.hermes
    const call = { tool_id: `call_${hexId(8)}`, name, args }
    const context = String(Object.values(args).find((value) => typeof value === 'string') ?? '')
    const began = seconds()
    session.emit('tool.generating', { name })
    if (this.segment) {
      session.emit('reasoning.available', { text: this.segment })
      session.emit('message.interim', { text: this.segment, already_streamed: true })
    }
    session.record({ role: 'assistant', text: this.segment })
    this.segment = ''
    let result: unknown = { error: `Tool '${name}' does not exist.` }
    if (toolsOf(session).includes(name)) {
      session.emit('tool.start', { ...call, context })
      result = await until(tools[name]?.(args, this) ?? { success: true }, this.signal).catch((error) => {
        if (!this.signal.aborted || !session.backend.running) throw error
        return { error: 'Interrupted' }
      })
      session.emit('tool.complete', { ...call, duration_s: seconds() - began, result })
    }
    const text = [JSON.stringify(result), ...this.steers.splice(0)].join('\n\n')
    session.record({ role: 'tool', text, tool: { name, context, args } })
  }
}
