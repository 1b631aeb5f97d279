import * as v from 'valibot'
import type { Dispose } from '../core/lifetime'
import type { Connection } from './connection'
import { call, extra, refusalOf, text, time, UNKNOWN_METHOD } from './rpc'
import type { Params, Socket, Transport } from './transport'
import type { TurnFile } from './turn/types'

// Upstream: tui_gateway/contracts/groups_bot_relay.py, gateway/session_group_controls.py and, for what the log holds,
// gateway/hosted_room_discussion.py.

const list = <Schema extends v.GenericSchema>(schema: Schema) => v.nullish(v.array(schema), [])
const count = extra(v.number())
const flag = extra(v.boolean())
/** A payload's keys depend on its kind, and a kind that is new to Muster may use a known key in a new way. */
const word = v.fallback(v.string(), '')

const Capabilities = v.object({
  driver: flag,
  persistent_process: flag,
  methods: list(v.string()),
  seatable_profiles: extra(v.array(v.string())),
})
export type Hosting = v.InferOutput<typeof Capabilities>

const Member = v.object({
  member_id: text,
  profile: text,
  handle: text,
  display_name: text,
  target: extra(v.object({ peer_id: text })),
})
const Row = v.object({ room_id: v.string(), name: text, members: list(Member), latest_seq: count, disbanded_at: count })
export type HostedRow = v.InferOutput<typeof Row>

const File = v.object({ attachment_id: v.string(), kind: text, name: text, size: v.number(), mime: text })

const Event = v.object({
  seq: v.number(),
  event_id: v.string(),
  kind: v.string(),
  created_at: time,
  payload: v.object({
    text: word,
    thread_id: word,
    member_id: word,
    discussion_event_id: word,
    error: word,
    status: word,
    reason_code: word,
    passed: flag,
    attachments: extra(v.array(File)),
  }),
})
export type HostedEvent = v.InferOutput<typeof Event>

/** Names one attempt at one turn. Early gateways give only the task. */
const Attempt = v.object({ task_id: text, member_id: extra(v.string()), execution_generation: count })
const Action = v.object({ ...Attempt.entries, kind: text, request_id: text, approval: v.optional(v.unknown()) })
export type HostedAction = v.InferOutput<typeof Action>

const State = v.object({
  room: Row,
  context: extra(v.object({ purpose: text, notes: text })),
  change_events: flag,
  driver_status: v.nullish(
    v.object({
      working: flag,
      pending_actions: list(Action),
      member_activity: list(v.object({ member_id: text, status: text, tool: text })),
      last_error: text,
      max_rounds: count,
    }),
  ),
})
export type HostedState = v.InferOutput<typeof State>

const Listing = v.object({ rooms: v.array(Row), next_offset: count })
const Page = v.object({ events: v.array(Event), has_more: flag })
const Changed = v.fallback(v.object({ room_ids: extra(v.array(v.string())) }), {})

/** A shared gateway refuses with a bare code. */
const REFUSALS: Record<string, string> = {
  runtime_coordination_required: 'Hermes is not running its rooms just now. Check that its gateway is started.',
  stale_generation: 'That turn has moved on.',
  session_busy: 'That bot is still busy. Try again in a moment.',
}

/** The rooms that a gateway runs by itself for one profile. */
export class HostedRooms {
  constructor(
    private readonly connection: Connection,
    private readonly profile: string,
  ) {}

  get socket(): Socket {
    return this.connection.transport.backend(this.profile) ?? this.connection.transport.main
  }

  /** Undefined where the gateway has no such rooms. */
  async capabilities(): Promise<Hosting | undefined> {
    if (!(await this.connection.kind()).can.profiles) return undefined
    return call(this.socket, 'groups.capabilities', { profile: this.profile }, Capabilities).catch((error: unknown) => {
      if (refusalOf(error)?.code === UNKNOWN_METHOD) return undefined
      throw error
    })
  }

  /** Disbanded ones too: absence proves nothing. */
  async list(offset = 0): Promise<HostedRow[]> {
    const { rooms, next_offset = 0 } = await this.ask('list', { offset, include_disbanded: true }, Listing)
    return next_offset > offset ? [...rooms, ...(await this.list(next_offset))] : rooms
  }

  async create(room_id: string, name: string, seats: { profile: string; handle: string; title: string }[]) {
    const members = seats.map(({ profile, handle, title }) => ({
      member_id: profile,
      profile,
      handle,
      display_name: title,
    }))
    return (await this.ask('create', { room_id, name, members }, v.object({ room: Row }))).room
  }

  state(room_id: string): Promise<HostedState> {
    return this.ask('state', { room_id, include_disbanded: true }, State)
  }

  log(room_id: string, since_seq: number): Promise<v.InferOutput<typeof Page>> {
    return this.ask('log', { room_id, since_seq }, Page)
  }

  /** Sending the same `id` again stores nothing more. */
  async send(room_id: string, id: string, message: { text: string; thread_id: string }, files: TurnFile[]) {
    const attachments = []
    for (const [index, { name, mime, base64 }] of files.entries()) {
      const kind = /^image\/(png|jpeg|gif|webp)$/.test(mime) ? 'image' : mime === 'application/pdf' ? 'pdf' : 'file'
      const file = { kind, name, mime: mime || 'application/octet-stream', data_base64: base64 }
      attachments.push(await this.ask('attachment.upload', { room_id, upload_id: `${id}-${index}`, ...file }, File))
    }
    const payload = { ...message, ...(files.length > 0 && { attachments }) }
    await this.order('send', { room_id, event_id: id, payload })
  }

  async download(room_id: string, event_id?: string, attachment_id?: string): Promise<string> {
    const params = { room_id, event_id, attachment_id }
    return (await this.ask('attachment.download', params, v.object({ data_base64: v.string() }))).data_base64
  }

  rename(room_id: string, event_id: string, name: string): Promise<unknown> {
    return this.order('rename', { room_id, event_id, name })
  }

  describe(room_id: string, event_id: string, purpose: string, notes: string): Promise<unknown> {
    return this.order('context', { room_id, event_id, purpose, notes })
  }

  end(how: 'stop' | 'disband', room_id: string, cancel_id: string): Promise<unknown> {
    return this.order(how, { room_id, cancel_id })
  }

  continue(room_id: string, discussion_event_id: string): Promise<unknown> {
    return this.order('continue', { room_id, discussion_event_id })
  }

  /** Does what a pending action offers. `choice` answers an approval. */
  act(room_id: string, action: HostedAction, choice?: string): Promise<unknown> {
    const params = { room_id, ...v.parse(Attempt, action) }
    return choice
      ? this.order('approve', { ...params, request_id: action.request_id, choice })
      : this.order(action.kind, params)
  }

  private order(verb: string, params: Params): Promise<unknown> {
    return this.ask(verb, params, v.unknown())
  }

  private ask<Schema extends v.GenericSchema>(verb: string, params: Params, schema: Schema) {
    return call(this.socket, `groups.${verb}`, { ...params, profile: this.profile }, schema).catch((error: unknown) => {
      const { code, reason } = refusalOf(error) ?? {}
      const { label } = this.connection.transport
      if (code === UNKNOWN_METHOD) throw new Error(this.connection.tooOld)
      if (!reason) throw error
      const { detail } = (error as { data: { detail?: unknown } }).data
      throw new Error(REFUSALS[reason] ?? `Hermes on ${label} refused: ${detail ?? reason.replaceAll('_', ' ')}.`)
    })
  }
}

export const takesFiles = ({ methods }: Hosting): boolean => methods.includes('groups.attachment.upload')

/** Whether a gateway keeps each profile's rooms apart. Otherwise the launch profile lists them all. */
export const hostsByProfile = (connection: Connection): boolean => connection.detected.peek()?.servesByProfile === true

/** Without ids, any room may have changed. */
export function onHostedChange(transport: Transport, listener: (rooms?: string[]) => void): Dispose {
  return transport.onEvent(({ type, payload }) => {
    if (type === 'groups.changed') listener(v.parse(Changed, payload).room_ids)
  })
}
