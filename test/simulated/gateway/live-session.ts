import type { Backend } from './backend'
import { seconds } from './clock'
import { activeToolsets, emptyProfile, type Profile, setting } from './profile'
import type { Socket } from './socket'
import { append, byTitle, lineage, type NewRow, type StoredSession } from './stored-sessions'
import { type Outcome, type Prompt, Turn } from './turn/turn'
import { hexId } from './wire'

/** A session loaded in one backend. */
export class LiveSession {
  readonly id: string
  readonly startedAt = seconds()
  /** The sockets that get its events. */
  readonly viewers = new Set<Socket>()
  /** What the agent remembers. Rows that another process stores later are not in it. */
  context: NewRow[]
  turn?: Turn
  /** The last turn, while it is a failed one. */
  failed?: Turn
  queue: Prompt[] = []
  /** Paths of the images that ride with the next prompt. */
  images: string[] = []
  /** A title given at creation. It is applied only after the first turn. */
  pendingTitle = ''
  modelOverride = ''
  closeOnDisconnect = false
  /** Approval patterns allowed for this session. */
  readonly allowed = new Set<string>()
  /** Fixed when the session is loaded. */
  toolsets: string[]
  readonly spent = { input: 0, output: 0, calls: 0, compressions: 0 }
  /** Called when a turn has ended and nothing is queued behind it. */
  onIdle?: () => void
  private cancelReaping?: () => void

  constructor(
    readonly backend: Backend,
    public profile: Profile,
    public stored: StoredSession,
  ) {
    this.id = backend.hermes.kind.traits.oneId ? stored.id : hexId(8)
    this.context = [...stored.rows]
    this.toolsets = [...activeToolsets(profile)]
    backend.sessions.set(this.id, this)
  }

  get hermes() {
    return this.backend.hermes
  }

  /** The profile whose `.env`, sandbox, shell and lasting approvals its turns get. */
  get surroundings(): Profile {
    return this.hermes.kind.traits.keepsProfilesApart ? this.profile : this.backend.profile
  }

  get model(): string {
    return this.modelOverride || (setting(this.profile, 'model.default') ?? '')
  }

  get title() {
    return this.stored.title || this.pendingTitle
  }

  get rows() {
    return lineage(this.profile, this.stored).flatMap((part) => part.rows)
  }

  get status() {
    if (this.backend.asks.of(this).some((ask) => ask.kind !== 'approval' || this.hermes.kind.traits.approvalsWait))
      return 'waiting'
    return this.turn ? 'working' : 'idle'
  }

  /** Cumulative since the session was loaded. */
  get usage() {
    const { input, output } = this.spent
    const totals = { reasoning: 0, prompt: input, completion: output, total: input + output, active_subagents: 0 }
    return { model: this.model, ...this.spent, ...totals }
  }

  get info() {
    return {
      model: this.model,
      provider: setting(this.profile, 'model.provider') ?? '',
      cwd: '/home/user',
      approval_mode: setting(this.profile, 'approvals.mode') ?? 'smart',
      terminal_backend: setting(this.surroundings, 'terminal.backend') ?? 'local',
      running: Boolean(this.turn),
      turn_started_at: this.turn?.startedAt ?? null,
      title: this.title,
      stored_session_id: this.stored.id,
      profile_name: this.profile.name,
      version: this.hermes.kind.version,
      usage: this.usage,
    }
  }

  emit(type: string, payload?: object) {
    const plain = { type, session_id: this.id, payload }
    const event = this.hermes.kind.sessionEvent?.(plain, this) ?? plain
    for (const socket of this.viewers) socket.push(event)
  }

  attach(socket: Socket) {
    if (!this.hermes.kind.traits.manyViewers) this.viewers.clear()
    this.viewers.add(socket)
    this.cancelReaping?.()
    if (!socket.open) this.detach(socket)
  }

  detach(socket: Socket) {
    if (!this.viewers.delete(socket) || this.viewers.size) return
    if (this.closeOnDisconnect) return this.close()
    const { orphans } = this.hermes.kind.traits
    if (orphans === 'kept') return
    // Checked once: a session that is still working at that moment is left alone, or interrupted.
    this.cancelReaping = this.backend.after(this.hermes.timing.orphanMs, () => {
      if ((this.turn && orphans === 'reaped') || !this.backend.sessions.has(this.id)) return
      this.queue = []
      this.turn?.interrupt()
      this.close()
      const payload = { session_id: this.id, stored_session_id: this.stored.id, reason: 'ws_orphan_reap' }
      this.backend.broadcast('session.reclaimed', payload)
    })
  }

  /** The agent is built in the background, and `session.info` marks the end of that. */
  build() {
    this.backend.after(0, () => {
      if (this.model) this.emit('session.info', this.info)
      else this.emit('error', { message: 'agent init failed: No LLM provider configured.' })
    })
  }

  close() {
    this.backend.sessions.delete(this.id)
    this.reviveProfile()
  }

  persist() {
    this.reviveProfile()
    if (!this.profile.sessions.includes(this.stored)) this.profile.sessions.push(this.stored)
    this.hermes.changed(this.profile, 'sessions')
  }

  record(row: NewRow) {
    this.context.push(append(this.stored, row))
    this.hermes.changed(this.profile, 'sessions')
  }

  enqueue(prompt: Prompt) {
    const last = this.queue.at(-1)
    const joinable = this.hermes.kind.traits.joinsQueue && !prompt.images?.length
    if (joinable && prompt.text === this.turn?.prompt.text) return
    if (joinable && last && !last.images?.length) last.text += `\n\n${prompt.text}`
    else this.queue.push(prompt)
  }

  /** Runs a turn. The session stays busy for a moment after `message.complete`. */
  async start(prompt: Prompt): Promise<Outcome> {
    const { backend } = this
    const turn = new Turn(this, prompt)
    this.turn = turn
    this.failed = undefined
    this.persist()
    backend.working.add(this)
    const outcome = await turn.run()
    if (!backend.running) return outcome
    if (outcome.status === 'error' && this.hermes.kind.traits.keepsFailedTurn) this.failed = turn
    this.emit('message.complete', { ...outcome, usage: this.usage })
    backend.after(this.hermes.timing.settleMs, () => this.settle(turn))
    return outcome
  }

  private settle(turn: Turn) {
    if (this.pendingTitle && !byTitle(this.profile, this.pendingTitle)) this.stored.title = this.pendingTitle
    this.pendingTitle = ''
    for (const text of turn.steers) this.enqueue({ text })
    this.turn = undefined
    this.backend.working.delete(this)
    this.emit('session.info', this.info)
    const next = this.queue.shift()
    if (!next) return this.onIdle?.()
    if (next.socket?.open) this.attach(next.socket)
    void this.start(next)
  }

  /** Any write through a live session brings its deleted profile back, empty. */
  private reviveProfile() {
    const { profiles } = this.hermes
    const { name } = this.profile
    if (!profiles.has(name)) profiles.set(name, emptyProfile(name))
    this.profile = profiles.get(name)!
  }
}
