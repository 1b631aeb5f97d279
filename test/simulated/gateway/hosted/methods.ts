import { seconds } from '../clock'
import type { SimulatedHermes } from '../hermes'
import type { Kind } from '../kinds/kind'
import { owned, refusal } from '../kinds/shared/owner'
import { keysOutside } from '../kinds/strict-params'
import { type Caller, hexId, type Method, type Params, RpcError, without } from '../wire'
import { HostedRoom, type Member, type Task } from './room'

/** `_FIELDS` in upstream's gateway/session_group_controls.py. */
const SHARED_KEYS = {
  capabilities: '',
  list: 'limit offset include_disbanded',
  state: 'room_id include_disbanded',
  log: 'room_id since_seq limit include_disbanded',
  create: 'room_id name members',
  rename: 'room_id event_id name',
  context: 'room_id event_id purpose notes routing lead_member_id',
  disband: 'room_id cancel_id',
  send: 'room_id event_id payload',
  'attachment.upload': 'room_id upload_id kind name mime data_base64',
  'attachment.download': 'room_id event_id attachment_id',
  stop: 'room_id cancel_id',
  continue: 'room_id discussion_event_id',
  retry: 'room_id member_id task_id execution_generation',
  discard: 'room_id member_id task_id execution_generation',
  approve: 'room_id member_id task_id execution_generation choice request_id',
}

/** tui_gateway/contracts/groups_bot_relay.py, less what its comments say that older gateways lack. */
const STRICT_KEYS = {
  ...without(SHARED_KEYS, 'context', 'continue', 'discard', 'attachment.upload', 'attachment.download'),
  retry: 'room_id task_id',
}

const machines = new WeakMap<SimulatedHermes, ReturnType<typeof newHosting>>()
const newHosting = () => ({ rooms: new Map<string, HostedRoom>(), driver: true, persistent: true, pageSize: 100 })

/** A machine's hosted rooms, and switches for tests. */
export function hostingOf(hermes: SimulatedHermes) {
  if (!machines.has(hermes)) machines.set(hermes, newHosting())
  return machines.get(hermes)!
}

type Context = Caller & { owner: string; late: boolean; refuse(reason: string, more?: Params): never }
type Handler = (params: Params, context: Context) => unknown

const isId = (value: unknown) => typeof value === 'string' && /^[A-Za-z0-9][\w.:-]{0,127}$/.test(value)
const bytes = (text: string) => new TextEncoder().encode(text).length
const hasExactly = (value: object, required: string, optional = '') =>
  keysOutside(value, `${required} ${optional}`).length === 0 && required.split(' ').every((key) => key in value)

const rowOf = ({ id, name, members, events, createdAt, disbandedAt, hermes }: HostedRoom) => ({
  room_id: id,
  name,
  members,
  authority_gateway_id: hermes.installId,
  authority_epoch: 1,
  revision: 1,
  created_at: createdAt,
  updated_at: events.at(-1)?.created_at ?? createdAt,
  latest_seq: events.length,
  disbanded_at: disbandedAt,
})

const inRoom =
  (handler: (params: Params, room: HostedRoom, context: Context) => unknown): Handler =>
  (params, context) => {
    const room = hostingOf(context.hermes).rooms.get(params.room_id)
    if (room?.owner !== context.owner) return context.refuse('permission_denied')
    if (room.disbandedAt && !params.include_disbanded) context.refuse('invalid_params')
    return handler(params, room, context)
  }

/** Calls that need the driver, which then looks for what to do next. */
const driven: typeof inRoom = (handler) =>
  inRoom((params, room, context) => {
    if (!hostingOf(context.hermes).driver) context.refuse('runtime_coordination_required', { admitted: false })
    const result = handler(params, room, context)
    room.drive(context.backend)
    return result
  })

/** `validate_roster` in gateway/hosted_room_discussion.py. */
function seat(members: Params[], { hermes, refuse }: Context): Member[] {
  const bad = (detail: string) => refuse('invalid_params', { field: 'members', detail })
  if (!(members?.length >= 2 && members.length <= 6)) bad('members must contain between 2 and 6 entries')
  const taken = new Set(['handle all', 'handle everyone'])
  return members.map((member, index) => {
    if (!hasExactly(member, 'member_id profile handle', 'display_name target')) bad(`member ${index} has wrong fields`)
    for (const key of ['member_id', 'profile', 'handle']) {
      if (!isId(member[key]) || taken.has(`${key} ${member[key].toLowerCase()}`))
        bad(`member ${index} has a bad ${key}`)
      taken.add(`${key} ${member[key].toLowerCase()}`)
    }
    const target = member.target ?? { kind: 'local', profile: member.profile }
    if (target.kind === 'local' && !hermes.profiles.has(member.profile)) bad(`member ${index} is not local`)
    return { ...member, target } as Member
  })
}

const attemptOf = ({ coordinates: { member_id, task_id }, generation }: Task) => ({
  member_id,
  task_id,
  execution_generation: generation,
})

function attempt(params: Params, room: HostedRoom, { late, refuse }: Context) {
  const same = (task: Task) =>
    Object.entries(attemptOf(task)).every(([key, value]) => params[key] === value || (!late && !(key in params)))
  return room.tasks.find(same) ?? refuse('stale_generation')
}

const approvalsOf = (task?: Task) =>
  task?.status === 'running' ? task.session!.backend.asks.of(task.session!, 'approval') : []

/** `status` in gateway/session_hosted_controls.py; the approval's shape is from tui_gateway/hosted_room_driver.py. */
function driverStatus({ task, tasks }: HostedRoom, late: boolean) {
  const working = task !== undefined && task.status !== 'indeterminate'
  const stuck = tasks.filter(({ status }) => status === 'indeterminate' || status === 'deferred')
  const pending_actions = [
    ...stuck.map((it) =>
      late
        ? { kind: it.status === 'deferred' ? 'retry' : 'discard', ...attemptOf(it) }
        : { kind: 'retry', task_id: it.coordinates.task_id },
    ),
    ...approvalsOf(task).map(({ id, payload }) => ({
      kind: 'approval',
      ...attemptOf(task!),
      request_id: id,
      approval: { ...payload, choices: ['once', 'deny'] },
    })),
  ]
  const status = { running: true, working, blocked: Boolean(task) && !working, counts: {}, pending_actions }
  const member_activity = working ? [{ member_id: task.member.member_id, status: task.status }] : []
  return { ...status, peer_routes: [], ...(late && { member_activity, last_error: null, max_rounds: 3 }) }
}

const handlers: Record<string, Handler> = {
  capabilities: (_, { hermes, late }) => ({
    protocol_version: 2,
    driver: hostingOf(hermes).driver,
    persistent_process: hostingOf(hermes).persistent,
    authority_gateway_id: hermes.installId,
    room_link: { enabled: false },
    features: ['room_identity', 'monotonic_log'],
    methods: Object.keys(hermes.methods).filter((name) => name.startsWith('groups.')),
    max_log_limit: 500,
    seatable_profiles: late ? [...hermes.profiles.keys()] : undefined,
  }),

  list: ({ offset = 0, include_disbanded }, { hermes, owner }) => {
    const { rooms, pageSize } = hostingOf(hermes)
    const own = [...rooms.values()].filter((room) => room.owner === owner && (include_disbanded || !room.disbandedAt))
    const end = offset + pageSize
    return { rooms: own.slice(offset, end).map(rowOf), next_offset: end < own.length ? end : null }
  },

  create: ({ room_id, name, members }, context) => {
    const { rooms } = hostingOf(context.hermes)
    const seated = seat(members, context)
    if (!isId(room_id) || !name?.trim() || rooms.get(room_id)?.disbandedAt) context.refuse('invalid_params')
    if (!rooms.has(room_id)) rooms.set(room_id, new HostedRoom(context.hermes, context.owner, room_id, name, seated))
    rooms.get(room_id)!.changed()
    return { room: rowOf(rooms.get(room_id)!) }
  },

  state: inRoom((_, room, { hermes, late }) => ({
    room: rowOf(room),
    driver_status: hostingOf(hermes).driver && !room.disbandedAt ? driverStatus(room, late) : null,
    ...(late && { context: room.context, change_events: true }),
  })),

  log: inRoom(({ since_seq = 0, limit }, room, { hermes, refuse }) => {
    if (since_seq > room.events.length) refuse('invalid_params')
    const events = room.events.slice(since_seq, since_seq + (limit ?? hostingOf(hermes).pageSize))
    const cursor = since_seq + events.length
    const authority = { gateway_id: hermes.installId, epoch: 1 }
    return { events, cursor, latest_seq: room.events.length, has_more: cursor < room.events.length, authority }
  }),

  // `validate_user_payload` in gateway/hosted_room_discussion.py, and `user_event_id` in gateway/hosted_rooms.py.
  send: driven(({ event_id, payload }, room, { late, refuse }) => {
    const { text, thread_id, attachments = [] } = payload
    const uploaded = (file: Params) =>
      hasExactly(file, 'attachment_id kind name size mime') && room.files.has(file.attachment_id)
    const valid =
      isId(event_id) &&
      hasExactly(payload, 'text thread_id', late ? 'attachments' : '') &&
      isId(thread_id) &&
      text.trim() &&
      bytes(text) <= 65_536 &&
      attachments.length <= 8 &&
      attachments.every(uploaded)
    if (!valid) refuse('invalid_params', { admitted: false })
    const id = `user:${[...event_id].reverse().join('')}`
    const event =
      room.events.find((known) => known.event_id === id) ??
      room.append('message.user', payload, id, { kind: 'user', id: 'desktop' })
    if (JSON.stringify(event.payload) !== JSON.stringify(payload)) refuse('invalid_params')
    return { event, client_event_id: event_id, accepted: true, driver_started: true }
  }),

  rename: inRoom(({ event_id, name }, room, { refuse }) => {
    if (!isId(event_id) || !name?.trim()) refuse('invalid_params')
    room.name = name
    room.append('room.renamed', { name }, event_id)
    return { room: rowOf(room) }
  }),

  context: inRoom(({ event_id, purpose, notes }, room, { refuse }) => {
    if (!isId(event_id) || typeof purpose !== 'string' || typeof notes !== 'string' || bytes(notes) > 4096) {
      refuse('invalid_params')
    }
    room.context = { ...room.context, purpose, notes }
    return { context: room.context, event: room.append('room.context', { purpose, notes }, event_id) }
  }),

  stop: driven(({ cancel_id = hexId(8) }, room) => ({ cancelled: room.stop(cancel_id) })),

  disband: (params, context) =>
    inRoom((_, room) => {
      const idempotent = room.disbandedAt !== undefined
      if (!idempotent) room.stop(params.cancel_id ?? 'room-disbanded')
      room.disbandedAt ??= seconds()
      return { tombstone: { room_id: room.id, disbanded_at: room.disbandedAt, idempotent } }
    })({ ...params, include_disbanded: true }, context),

  continue: driven(({ discussion_event_id }, room, { refuse }) => {
    const last = room.events.findLast(({ kind }) => /^(message\.user|room\.(activity|continued))$/.test(kind))?.payload
    if (last?.status !== 'bounded' || last.discussion_event_id !== discussion_event_id) refuse('invalid_params')
    return { continued: true, event: room.append('room.continued', { discussion_event_id }) }
  }),

  approve: driven((params, room, context) => {
    if (!['once', 'deny'].includes(params.choice)) context.refuse('invalid_params')
    const ask = approvalsOf(attempt(params, room, context)).find(({ id }) => id === params.request_id)
    if (!ask) return context.refuse('room approval is no longer pending')
    ask.settle(params.choice)
    return { approved: true, result: { resolved: 1 } }
  }),

  retry: driven((params, room, context) => {
    const task = attempt(params, room, context)
    if (context.late && task.status === 'indeterminate') context.refuse('unknown_execution')
    if (task.status !== 'deferred' && task.status !== 'indeterminate') context.refuse('stale_generation')
    task.status = 'queued'
    return { retried: true, task: attemptOf(task) }
  }),

  discard: driven((params, room, context) => {
    const task = attempt(params, room, context)
    if (task.status !== 'indeterminate') context.refuse('stale_generation')
    room.end(task, 'turn.cancelled', { reason: 'discarded' })
    return { discarded: true, task: attemptOf(task) }
  }),

  // gateway/session_hosted_attachments.py
  'attachment.upload': driven(({ upload_id, kind, name, mime, data_base64 }, room, { refuse }) => {
    const size = atob(data_base64).length
    if (!isId(upload_id) || !['image', 'pdf', 'file'].includes(kind) || !mime || size > 15e6) refuse('invalid_params')
    const file = { attachment_id: `att_${upload_id}`, kind, name, size, mime }
    room.files.set(file.attachment_id, { ...file, data_base64 })
    return { ...file, state: 'uncommitted' }
  }),

  'attachment.download': driven(({ event_id, attachment_id }, room, { refuse }) => {
    const files = room.events.find((event) => event.event_id === event_id)?.payload.attachments ?? []
    if (!files.some((file: Params) => file.attachment_id === attachment_id)) refuse('invalid_params')
    return room.files.get(attachment_id)
  }),
}

function onShared(keys: string, handler: Handler): Method {
  const refuse = (reason: string, more?: Params) => {
    throw refusal(reason, more)
  }
  return owned(keys, (params, { name }, caller) => handler(params, { ...caller, owner: name, late: true, refuse }))
}

function onStrict(keys: string, handler: Handler): Method {
  const refuse = (reason: string, more?: Params) => {
    throw new RpcError(4110, more?.detail ?? reason)
  }
  return (params, caller) => {
    const [extra] = keysOutside(params, `${keys} profile`)
    if (extra) throw new RpcError(4000, `invalid params: ${extra}: Extra inputs are not permitted`)
    return handler(params, { ...caller, owner: 'default', late: false, refuse })
  }
}

/** Adds `groups.*`: the newest on the shared kind, and the earliest on the strict one. */
export function withHostedRooms(kind: Kind): Kind {
  const [table, wrap] = kind.name === 'shared' ? [SHARED_KEYS, onShared] : [STRICT_KEYS, onStrict]
  const added = Object.entries(table).map(([verb, keys]) => [`groups.${verb}`, wrap(keys, handlers[verb]!)])
  return { ...kind, methods: { ...kind.methods, ...Object.fromEntries(added) } }
}
