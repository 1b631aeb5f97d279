import type { Backend } from '../backend'
import { seconds } from '../clock'
import type { SimulatedHermes } from '../hermes'
import { LiveSession } from '../live-session'
import { byTitle, newSession } from '../stored-sessions'
import type { Params } from '../wire'

const MAX_ROUNDS = 3
const MAX_MESSAGES = 10
const TERMINAL = ['turn.settled', 'turn.failed', 'turn.cancelled', 'turn.deferred']

export interface Member {
  member_id: string
  profile: string
  handle: string
  display_name?: string
  target: Params
}

export interface Task {
  member: Member
  /** What each of the turn's events carries. */
  coordinates: Params
  seen: number
  prompt: string
  generation: number
  status: 'queued' | 'running' | 'indeterminate' | 'deferred' | 'done'
  session?: LiveSession
}

/**
 * A room that the gateway runs. Who speaks follows `plan_next_task` in upstream's gateway/hosted_room_discussion.py;
 * what a crash and an absent member leave behind follows gateway/session_hosted_controls.py. Never run against them.
 */
export class HostedRoom {
  readonly events: Params[] = []
  readonly tasks: Task[] = []
  readonly files = new Map<string, Params>()
  readonly createdAt = seconds()
  context = { purpose: '', notes: '', routing: 'everyone', lead_member_id: '' }
  disbandedAt?: number

  constructor(
    readonly hermes: SimulatedHermes,
    readonly owner: string,
    readonly id: string,
    public name: string,
    readonly members: Member[],
  ) {}

  get task() {
    return this.tasks.find(({ status }) => status !== 'done' && status !== 'deferred')
  }

  append(kind: string, payload: Params, event_id = `${kind}:${this.events.length}`, actor?: Params) {
    const event = {
      room_id: this.id,
      seq: this.events.length + 1,
      event_id,
      kind,
      actor: actor ?? { kind: 'gateway', id: this.hermes.installId },
      payload,
      created_at: seconds(),
    }
    this.events.push(event)
    this.changed()
    return event
  }

  changed() {
    if (this.hermes.kind.name !== 'shared') return
    for (const backend of this.hermes.backends.values()) backend.broadcast('groups.changed', { room_ids: [this.id] })
  }

  /** Starts the next turn, unless one is under way or blocks the room. */
  drive(backend: Backend) {
    const task = this.task ?? this.plan()
    if (task?.status === 'queued') backend.after(0, () => void this.run(task, backend))
  }

  stop(cancel_id: string) {
    this.append('room.stop_requested', { cancel_id }, `stop:${cancel_id}`)
    const live = this.tasks.filter(({ status }) => status !== 'done')
    for (const task of live) {
      task.session?.turn?.interrupt()
      this.end(task, 'turn.cancelled', { reason: 'stopped by user' })
    }
    return live.length
  }

  end(task: Task, kind: string, more: Params) {
    task.status = kind === 'turn.deferred' ? 'deferred' : 'done'
    this.append(kind, { ...task.coordinates, seen_through_seq: task.seen, ...more })
  }

  private async run(task: Task, backend: Backend) {
    if (task.status !== 'queued') return
    const profile = this.hermes.profiles.get(task.member.profile)
    task.generation++
    if (!profile) {
      this.end(task, 'turn.deferred', { execution_generation: task.generation, reason: 'member_unavailable' })
      return this.drive(backend)
    }
    const title = `Group: ${this.id}`
    const stored = byTitle(profile, title) ?? newSession({ title, hidden: true, source: 'bot_room' })
    const session = new LiveSession(backend, profile, stored)
    const crashed = () => (task.status = 'indeterminate')
    Object.assign(task, { status: 'running', session })
    backend.life.signal.addEventListener('abort', crashed)
    // Nobody views the session, so what it would tell a viewer is the room's news.
    session.emit = (type) => void (/^(tool|approval)/.test(type) && this.changed())
    this.changed()
    const { status, text, error } = await session.start({ text: task.prompt })
    backend.life.signal.removeEventListener('abort', crashed)
    session.close()
    if ((task as Task).status !== 'running') return
    if (status === 'error') this.end(task, 'turn.failed', { error })
    else {
      const passed = /^(\(?\s*pass\s*\)?\.?)?$/i.test(text?.trim() ?? '')
      const actor = { kind: 'member', id: task.member.member_id, profile: profile.name }
      const said = passed ? undefined : this.append('message.member', { ...task.coordinates, text }, undefined, actor)
      this.end(task, 'turn.settled', { message_event_id: said?.event_id ?? null, passed })
    }
    this.drive(backend)
  }

  private mentioned(text: string) {
    const handles = [...text.matchAll(/@([a-z0-9][a-z0-9._:-]*)/gi)].map((match) => match[1]!.toLowerCase())
    const everyone = handles.includes('all') || handles.includes('everyone')
    return this.members.filter(({ handle }) => everyone || handles.includes(handle.toLowerCase()))
  }

  private plan(): Task | undefined {
    const asked = this.events.findLast(({ kind }) => kind === 'message.user')
    const grant = this.events.findLast(({ kind }) => kind === 'message.user' || kind === 'room.continued')
    const since = this.events.slice(grant?.seq)
    if (!asked || since.some(({ kind }) => kind === 'room.stop_requested' || kind === 'room.activity')) return undefined
    const { thread_id } = asked.payload
    const about = { thread_id, discussion_event_id: asked.event_id }
    const conclude = (status: string, reason_code: string) =>
      void this.append('room.activity', { ...about, status, reason_code })
    const thread = this.events.filter(({ kind, payload }) => /^message/.test(kind) && payload.thread_id === thread_id)
    const replies = thread.filter(({ seq }) => seq > asked.seq)
    const fresh = replies.filter(({ seq }) => seq > grant!.seq)
    if (fresh.length >= MAX_MESSAGES) return conclude('bounded', 'max_messages')

    const awaited = (member: Member) => {
      const own = ({ payload }: Params) => payload.member_id === member.member_id
      const cited = replies.findLastIndex((reply) => !own(reply) && this.mentioned(reply.payload.text).includes(member))
      return cited > replies.findLastIndex(own)
    }
    for (let round_index = 0; round_index < MAX_ROUNDS; round_index++) {
      const named = this.mentioned(asked.payload.text)
      const opening = round_index === 0 && grant === asked
      const responders = opening ? (named.length ? named : this.members) : this.members.filter(awaited)
      for (const [member_index, member] of responders.entries()) {
        const { member_id } = member
        const own = (event: Params) => TERMINAL.includes(event.kind) && event.payload.member_id === member_id
        if (since.some((event) => own(event) && event.payload.round_index === round_index)) continue
        const read = this.events.findLast(own)?.payload.seen_through_seq ?? 0
        const unread = thread.filter(({ seq, payload }) => seq > read && payload.member_id !== member_id).slice(-24)
        if (unread.length === 0) continue
        const lines = unread.map(({ payload }) => `  ${payload.member_id ?? 'User (user)'}: ${payload.text}`)
        const { purpose, notes } = this.context
        const task_id = `dtask:${this.tasks.length}`
        this.tasks.push({
          member,
          coordinates: { ...about, member_id, member_index, round_index, task_id, turn_id: `d${asked.seq}.${task_id}` },
          seen: thread.at(-1)!.seq,
          prompt: [`[Discussion: "${this.name}"] You are @${member.handle}.`, purpose, notes, ...lines].join('\n'),
          generation: 0,
          status: 'queued',
        })
        return this.tasks.at(-1)
      }
      if (!fresh.some(({ payload }) => payload.round_index === round_index)) return conclude('settled', 'silent_round')
    }
    return conclude('bounded', 'max_rounds')
  }
}
