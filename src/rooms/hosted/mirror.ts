import { botId } from '../../bots/bot'
import type { Mentionable } from '../../bots/mentions'
import { listOf } from '../../core/text'
import type { HostedAction, HostedEvent, HostedState } from '../../gateway/hosted-rooms'
import { parseRequest } from '../../gateway/turn/requests'
import type { TurnProgress } from '../../gateway/turn/types'
import { calledBy } from '../addressing'
import type { Hosted } from '../definition'
import type { Entry, EntryOf } from '../engine/entries'
import type { RoomState } from '../engine/state'

type Mark = EntryOf<'mirrored'>['mark']
type Member = Hosted['members'][number]
type Outcome = Pick<EntryOf<'turn'>, 'outcome'> & Partial<EntryOf<'turn'>>

export interface Cast {
  members: Member[]
  seated: readonly Mentionable[]
  userName: string
}

export const UNMIRRORED: Mark = { cursor: 0, thread: 'main', discussion: '', noted: [] }

export function memberOf({ members }: Pick<Cast, 'members'>, id = ''): Member {
  const name = id || 'A member'
  return members.find((member) => member.id === id) ?? { id, bot: botId('', name), handle: 'all', name }
}

/** Whom the gateway takes a text to name. It knows handles only, and counts a full stop as part of one. */
export function namedIn(text: string, members: Member[]): Member[] {
  const words: string[] = text.toLowerCase().match(/@[a-z0-9][\w.:-]*/g) ?? []
  return members.filter(({ handle }) =>
    [handle.toLowerCase(), 'all', 'everyone'].some((name) => words.includes(`@${name}`)),
  )
}

/** The entries for the events that the log lacks, and for turns that the gateway cannot finish without the user. */
export function mirror(events: HostedEvent[], status: HostedState, state: RoomState, cast: Cast, now: number): Entry[] {
  const mark = { ...(state.mirror ?? UNMIRRORED) }
  const entries = events
    .filter(({ seq }) => seq > mark.cursor)
    .flatMap((event) => {
      const { seq, kind, payload } = event
      mark.cursor = seq
      if (kind === 'message.user') mark.thread = payload.thread_id || mark.thread
      if (kind === 'room.activity') mark.discussion = payload.discussion_event_id
      return entriesFor(event, cast, status.driver_status?.max_rounds)
    })
  const caughtUp = mark.cursor >= (status.room.latest_seq ?? 0)
  const stuck = caughtUp ? (status.driver_status?.pending_actions ?? []).filter(isStuck) : []
  for (const action of stuck) {
    const id = `${action.task_id} ${action.execution_generation}`
    if (mark.noted.includes(id)) continue
    mark.noted = [...mark.noted.slice(-20), id]
    const reason = 'Hermes could not finish this turn, and cannot tell how far it got.'
    entries.push(...turn(id, now, memberOf(cast, action.member_id), { outcome: 'uncertain', reason }))
  }
  return entries.length > 0 || mark.cursor > (state.mirror?.cursor ?? 0)
    ? [...entries, { kind: 'mirrored', at: now, mark }]
    : []
}

export const isStuck = ({ kind }: HostedAction): boolean => kind === 'retry' || kind === 'discard'

function turn(id: string, at: number, { bot, name }: Member, outcome: Outcome): Entry[] {
  return [
    { kind: 'started', at, id, bot },
    { kind: 'turn', at, id, bot, name, text: '', ...outcome },
  ]
}

/** A kind that Muster does not know gives none. */
function entriesFor({ kind, event_id: id, created_at: at, payload }: HostedEvent, cast: Cast, rounds = 3): Entry[] {
  const { text, attachments } = payload
  const ended = (outcome: Outcome): Entry[] => turn(id, at, memberOf(cast, payload.member_id), outcome)
  switch (kind) {
    case 'message.user': {
      const named = namedIn(text, cast.members)
      const to = (named.length > 0 ? named : cast.members).map(({ bot }) => bot)
      const files = attachments?.map(({ attachment_id, name, mime, size }) => ({
        id: `${id} ${attachment_id}`,
        name,
        mime,
        size,
      }))
      return [{ kind: 'user', at, id, text, to, style: 'round', files }]
    }
    case 'message.member': {
      const { asksUser } = calledBy(text, { members: [], muted: [] }, cast.seated, cast.userName)
      const shared = attachments?.length
        ? `\n\nShared on the gateway: ${listOf(attachments.map(({ name }) => name))}`
        : ''
      const to = namedIn(text, cast.members).map(({ bot }) => bot)
      return ended({ outcome: 'replied', text: text + shared, to, asksUser })
    }
    case 'turn.settled':
      return payload.passed ? ended({ outcome: 'passed' }) : []
    case 'turn.failed':
      return ended({ outcome: 'failed', reason: payload.error || 'Hermes gave no reason.' })
    case 'turn.cancelled':
      return ended({ outcome: 'stopped' })
    case 'room.stop_requested':
      return [{ kind: 'stop', at, waiting: [] }]
    case 'room.continued':
      return [{ kind: 'continue', at }]
    case 'room.activity': {
      const limit = payload.reason_code === 'max_rounds' ? 'rounds' : 'messages'
      const allowed = limit === 'rounds' ? rounds : 0
      return payload.status === 'bounded' ? [{ kind: 'paused', at, limit, allowed, waiting: [] }] : []
    }
    default:
      return []
  }
}

/** Who is at work now. A hosted turn shows its tool and its approvals, but no text until it ends. */
export function activityIn({ driver_status: driver }: HostedState, cast: Cast) {
  const approvals = driver?.pending_actions.filter(({ kind }) => kind === 'approval') ?? []
  const tasks = driver?.member_activity ?? []
  const active = new Set(
    [...tasks.filter(({ status }) => status !== 'queued'), ...approvals].map((task) => task.member_id),
  )
  const progress: Record<string, TurnProgress> = {}
  const working = [...active].map((member) => {
    const { bot } = memberOf(cast, member)
    const task = tasks.find(({ member_id }) => member_id === member)
    const tool = task?.tool ? { tool: task.tool, detail: '' } : undefined
    const requests = approvals.flatMap(({ member_id, approval, request_id }) => {
      const request = member_id === member && parseRequest('approval', approval ?? {})
      return request ? { ...request, id: request_id, choices: ['once' as const, 'deny' as const] } : []
    })
    progress[bot] = { phase: 'working', text: '', steps: tool ? [tool] : [], tool, requests }
    return { id: bot, bot, round: 1, upTo: 0, stopping: task?.status === 'stopping' }
  })
  // Early gateways say that the room is working, but not who.
  const unnamed = driver?.working && tasks.length + active.size === 0
  const queued = cast.members.filter(
    ({ id }) => unnamed || (!active.has(id) && tasks.some((task) => task.member_id === id)),
  )
  return { progress, working, waiting: queued.map(({ bot }) => ({ bot, round: 1 })) }
}
