import { clip, oneLine } from '../../core/text'
import type { Numbered } from '../../storage/journal'
import { type EntryOf, isMessage, type Logged, type Message } from './entries'
import { type Call, EMPTY_ROOM, isRunning, type RoomState, type Work } from './state'

const EXCERPT_LENGTH = 200

/** The state after one more entry. It depends on the log alone, so every window and every reload agrees. */
export function fold(before: RoomState, entry: Logged): RoomState {
  const state = { ...apply(before, entry), seq: entry.seq }
  return isMessage(entry) ? { ...state, latest: remark(entry) } : state
}

function apply(state: RoomState, entry: Logged): RoomState {
  switch (entry.kind) {
    case 'user':
      return addressed(state, entry)
    case 'started':
      return started(state, entry)
    case 'sent':
      return {
        ...state,
        working: state.working.map((work) => (work.id === entry.id ? { ...work, ticket: entry.ticket } : work)),
      }
    case 'turn':
      return ended(state, entry)
    case 'stop':
      return stopped(state, entry.bot)
    case 'paused':
      return { ...state, paused: entry.limit }
    case 'continue':
      return renewed(state)
    case 'retry':
      return called({ ...begun(state), troubles: without(state.troubles, entry.bot) }, [entry.bot], true)
    case 'dismiss':
      return entry.bot ? { ...state, troubles: without(state.troubles, entry.bot) } : { ...state, asked: undefined }
    case 'topic':
      return { ...stopped(state), topic: state.topic + 1, topicStart: entry.seq, troubles: [], asked: undefined }
    case 'mirrored':
      return { ...state, mirror: entry.mark }
    default:
      return state
  }
}

function addressed(before: RoomState, { to, style, steer, stage }: EntryOf<'user'>): RoomState {
  if (to.length === 0) return before
  const state = steer ? to.reduce(stopped, begun(before)) : begun(before)
  const audience = [...new Set([...(isRunning(before) ? state.audience : []), ...to])]
  const manner = steer ? {} : { style, staged: stage !== undefined }
  return called({ ...state, ...manner, audience, asked: undefined }, to, steer)
}

/** The user acts. A run in progress keeps its queue; a paused or finished one is let go. */
function begun(state: RoomState): RoomState {
  return renewed(isRunning(state) ? state : { ...state, waiting: [], held: [] })
}

/** A fresh allowance: whoever is waiting is in round one again. */
function renewed(state: RoomState): RoomState {
  return {
    ...state,
    paused: undefined,
    spent: EMPTY_ROOM.spent,
    waiting: state.waiting.map((call) => ({ ...call, round: 1 })),
    working: state.working.map((work) => ({ ...work, round: 1 })),
  }
}

/** The user calls on members, which also lifts a hold. */
function called(state: RoomState, bots: string[], first = false): RoomState {
  return { ...state, held: state.held.filter((bot) => !bots.includes(bot)), waiting: queued(state, bots, 1, first) }
}

/** Adds members to the queue, in `round` or, if they have spoken in it, the next. `first` puts them at its head. */
function queued(state: RoomState, bots: string[], round: number, first: boolean): Call[] {
  const callFor = (bot: string): Call =>
    state.waiting.find((call) => call.bot === bot) ?? {
      bot,
      round: Math.max(round, 1 + (state.spent.turns.find((turn) => turn.bot === bot)?.round ?? 0)),
    }
  const calls = bots.map(callFor)
  return [...new Set(first ? [...calls, ...state.waiting] : [...state.waiting, ...calls])].sort(
    (a, b) => a.round - b.round,
  )
}

function started(state: RoomState, { id, bot, seq }: Numbered<EntryOf<'started'>>): RoomState {
  const round = state.waiting.find((call) => call.bot === bot)?.round ?? 1
  return {
    ...state,
    waiting: without(state.waiting, bot),
    working: [...state.working, { id, bot, round, upTo: seq }],
    troubles: without(state.troubles, bot),
    held: state.held.filter((held) => held !== bot),
    spent: { ...state.spent, turns: [...without(state.spent.turns, bot), { bot, round }] },
  }
}

function ended(before: RoomState, turn: Numbered<EntryOf<'turn'>>): RoomState {
  const work = before.working.find(({ id }) => id === turn.id)
  if (!work) return before
  const { bot, outcome } = turn
  const tokens = turn.tokens ? turn.tokens.input + turn.tokens.output : 0
  const state: RoomState = {
    ...before,
    working: without(before.working, bot),
    tokens: before.tokens + tokens,
    uncounted: before.uncounted + (!turn.tokens && work.ticket && outcome !== 'failed' ? 1 : 0),
    spent: { ...before.spent, tokens: before.spent.tokens + tokens },
  }
  if (outcome === 'failed' || outcome === 'uncertain') {
    const trouble = { ...remark({ ...turn, text: turn.reason ?? '' }), bot, outcome }
    // Only a call from the user, made since this turn began, is still owed.
    const owed = state.waiting.filter((call) => call.bot !== bot || call.round <= work.round)
    return { ...state, troubles: [...state.troubles, trouble], held: [...state.held, bot], waiting: owed }
  }
  // A turn that was stopped before it showed any sign of life may never have reached the session.
  if (outcome === 'stopped' && !turn.text && !turn.steps?.length) return state
  const read = [...without(state.read, bot), { bot, seq: work.upTo }]
  return outcome === 'replied' ? replied({ ...state, read }, turn, work) : { ...state, read }
}

function replied(before: RoomState, turn: Numbered<EntryOf<'turn'>>, work: Work): RoomState {
  const state: RoomState = {
    ...before,
    asked: turn.asksUser ? remark({ ...turn, text: fromCall(turn.text) }) : before.asked,
    spent: { ...before.spent, messages: before.spent.messages + 1 },
  }
  if (work.stopping || state.staged) return state
  const wakeable = (bot: string): boolean => bot !== turn.bot && !state.held.includes(bot)
  const peers = state.style === 'discuss' && state.audience.includes(turn.bot) ? state.audience : []
  const waiting = queued(state, peers.filter(wakeable), work.round, false)
  return { ...state, waiting: queued({ ...state, waiting }, (turn.to ?? []).filter(wakeable), work.round, true) }
}

function stopped(state: RoomState, bot?: string): RoomState {
  const working = state.working.map((work) => (!bot || work.bot === bot ? { ...work, stopping: true } : work))
  const waiting = bot ? without(state.waiting, bot) : []
  const paused = waiting.length > 0 ? state.paused : undefined
  return { ...state, working, waiting, paused, held: bot ? [...state.held, bot] : state.held }
}

function remark(message: Message): NonNullable<RoomState['latest']> {
  const said = message.text || (message.kind === 'user' ? (message.files?.[0]?.name ?? '') : '')
  const text = clip(oneLine(said.slice(0, 4 * EXCERPT_LENGTH)), EXCERPT_LENGTH)
  return { seq: message.seq, at: message.at, text, ...(message.kind !== 'user' && { bot: message.bot }) }
}

/** A long reply asks its question near the `@user`, which is seldom at its start. */
function fromCall(text: string): string {
  const call = text.search(/[@＠]user\b/i)
  const line = text.lastIndexOf('\n', call) + 1
  const near = call - EXCERPT_LENGTH / 2
  return near > line ? text.slice(near).replace(/^\S{0,20}/, '…') : text.slice(line)
}

function without<T extends { bot: string }>(list: T[], bot: string): T[] {
  return list.filter((item) => item.bot !== bot)
}
