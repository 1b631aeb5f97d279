import * as v from 'valibot'
import { type BotId, botId, splitBotId } from '../../bots/bot'
import type { Bots } from '../../bots/bots'
import { handleOf } from '../../bots/mentions'
import { logFailure, messageOf } from '../../core/errors'
import type { Dispose } from '../../core/lifetime'
import { listOf } from '../../core/text'
import { readingPlace } from '../../gateway/bot-chat'
import { listSessions } from '../../gateway/sessions'
import { readTranscript } from '../../gateway/stored-conversations'
import type { Format } from '../../storage/format'
import { Records } from '../../storage/records'
import type { Definition } from '../definition'
import type { Entry } from '../engine/entries'
import type { RoomState } from '../engine/state'
import { conversationOf } from '../prompt'
import type { Room } from '../room'
import type { RoomLog } from '../room-log'
import { type Authors, type Memory, recollect, type Said } from './recollect'

/** How many rows each session had when it was last read. Losing this costs one more reading. */
export const LENGTHS: Format<Record<string, number>> = {
  name: 'room sessions',
  version: 1,
  schema: v.record(v.string(), v.number()),
  expendable: true,
}
const RECENT_TOPICS = 3

/** What the titles of all of a room's sessions have before the topic's number. */
export const sessionsOf = (room: Definition): string => conversationOf(room, 1).ending.slice(0, -1)

/** The entries that take a log to the topic. */
export function topicsUpTo(topic: number, from: number, at: number): Entry[] {
  return Array.from({ length: topic - from }, () => ({ kind: 'topic', at }))
}

/**
 * Adds the rows that this computer's own turns leave in a session to its known length, so that they alone never cause
 * it to be read again. A count that turns out wrong costs one reading.
 */
export function countOwnTurns({ id, log, services }: Room): Dispose {
  const sessions = new Map<string, string>()
  return log.appended.on((entry) => {
    if (entry.kind === 'sent') sessions.set(entry.id, `${entry.bot} ${entry.ticket.session}`)
    if (entry.kind !== 'turn') return
    const key = sessions.get(entry.id)
    sessions.delete(entry.id)
    if (!key || (entry.outcome !== 'replied' && entry.outcome !== 'passed')) return
    // The prompt and the reply, and for each tool its call and its result.
    const rows = 2 + 2 * (entry.steps?.length ?? 0)
    new Records(services.database, LENGTHS)
      .update(id, (lengths) => ({ ...lengths, [key]: (lengths?.[key] ?? 0) + rows }))
      .catch(logFailure('Could not count a turn'))
  })
}

/**
 * Adds to the log what the members' sessions hold and it does not. What could be read is added even if it then rejects.
 * A connection that Desktop dials on demand is left alone, unless `dial` is set.
 */
export async function catchUpFromSessions(model: Room, dial: boolean): Promise<void> {
  const { log, bots } = model
  const room = model.definition.peek()
  const { connections, database } = bots.services
  const records = new Records(database, LENGTHS)
  const lengths = { ...(await records.get(room.id)) }
  const state = await log.journal.state()
  const current = Math.max(room.topic ?? 1, state.topic)
  const memories: Memory[] = []

  const read = async (bot: BotId): Promise<void> => {
    const { connectionId, profile } = splitBotId(bot)
    const connection = connections.get(connectionId)
    if (connection.transport.dormant.peek() && !dial) {
      if (state.seq > 0) return
      throw new Error(`${connection.transport.label} is not connected.`)
    }
    // Such a gateway would have to start the bot's backend, and holds no rooms for another computer to find.
    if (!(await connection.kind()).listsAnyProfile) return
    const place = await readingPlace(connection, profile)
    const listed = (await listSessions(place)).flatMap((session) => {
      const topic = Number(/-(\d{1,5})$/.exec(session.title)?.[1])
      return session.title.endsWith(`${sessionsOf(room)}${topic}`) ? { ...session, topic } : []
    })
    for (const { id, topic, messages } of listed.sort((a, b) => b.topic - a.topic).slice(0, RECENT_TOPICS)) {
      const key = `${bot} ${id}`
      const transcript = messages !== (lengths[key] ?? 0) && (await readTranscript(place, { id }))
      if (!transcript) continue
      memories.push({ ...transcript, bot, topic })
      if (!transcript.running) lengths[key] = messages
    }
    // The list shows only a bot's latest sessions.
    const unlisted = listed.length === 0 && state.seq === 0
    const old = unlisted && (await readTranscript(place, { title: conversationOf(room, current).title }))
    if (old) memories.push({ ...old, bot, topic: current })
  }

  const failures = new Map<string, string[]>()
  const fail = (bot: BotId, reason: string): unknown =>
    failures.set(reason, [...(failures.get(reason) ?? []), bots.roster.titleOf(bot)])
  await Promise.all(room.members.map((bot) => read(bot).catch((error: unknown) => fail(bot, messageOf(error)))))

  // The log is read second: whatever this computer has put in a session is in it by now.
  const known = await knownIn(memories.length > 0 ? log : undefined)
  if (model.lifetime.ended) return
  model.busyElsewhere = memories.filter(({ running }) => running).map(({ bot }) => bot)
  let news: Entry[] = []
  await log.append((stored, at) => (news = newsIn(memories, known, stored, room, authorsOf(room, bots), at)), true)
  // A session that was loaded here knows nothing of what another process has added to it.
  if (news.length > 0 && model.busyElsewhere.length === 0) model.unloadSessions()
  if (memories.length > 0) await records.put(room.id, lengths)
  const reasons = [...failures].map(([reason, names]) => `Could not read what ${listOf(names)} saw: ${reason}`)
  if (reasons.length > 0) throw new Error(reasons.join(' '))
}

export interface Known {
  /** Of the log's messages, and as `<bot> <id>` the turns and messages that each member is known to have had. */
  ids: Set<string>
  /** The text so far of each reply that came from another computer. */
  carried: Map<string, string>
}

export async function knownIn(log: RoomLog | undefined): Promise<Known> {
  const ids = new Set<string>()
  const carried = new Map<string, string>()
  for (const entry of (await log?.readAll()) ?? []) {
    if (entry.kind === 'turn' && (carried.has(entry.id) || !ids.has(entry.id))) {
      carried.set(entry.id, `${carried.get(entry.id) ?? ''}${entry.text}\n\n`)
    }
    if ('id' in entry) ids.add(entry.id)
    if (entry.kind === 'started') ids.add(`${entry.bot} ${entry.id}`)
    if (entry.kind === 'seen') for (const id of entry.ids) ids.add(`${entry.bot} ${id}`)
  }
  return { ids, carried }
}

/**
 * What the log lacks of a message. A session that another process runs does not show that its turn goes on, so what a
 * bot said before a tool may have come across as its reply. The rest then follows under the same id.
 */
function missingPart(message: Said, { ids, carried }: Known): Said[] {
  if (!ids.has(message.id)) return [message]
  const had = carried.get(message.id)
  const grown = had && message.kind === 'turn' && message.text.startsWith(had)
  return grown ? [{ ...message, text: message.text.slice(had.length) }] : []
}

function newsIn(
  memories: Memory[],
  known: Known,
  state: RoomState,
  room: Definition,
  authors: Authors,
  at: number,
): Entry[] {
  let reached = state.topic
  const topics = [...new Set([...memories.map((memory) => memory.topic), room.topic ?? 1])].sort((a, b) => a - b)
  return topics.flatMap((topic) => {
    const { messages, turns } = recollect(
      memories.filter((memory) => memory.topic === topic),
      authors,
    )
    const news = messages.flatMap((message) => missingPart(message, known))
    const opening = topicsUpTo(topic, reached, news[0]?.at ?? at)
    reached = Math.max(reached, topic)
    const seen = room.members.flatMap((bot): Entry[] => {
      const elsewhere = turns.filter((turn) => turn.bot === bot && !known.ids.has(`${bot} ${turn.id}`))
      // What arrives late from an earlier topic is for the user alone.
      const ids = topic < reached ? news.map(({ id }) => id) : elsewhere.flatMap(({ id, given }) => [id, ...given])
      return ids.length > 0 ? [{ kind: 'seen', at, bot, ids }] : []
    })
    return [...opening, ...news, ...seen]
  })
}

function authorsOf({ members }: Definition, { roster }: Bots): Authors {
  const candidates = [...members.flatMap((id) => roster.byId.peek().get(id) ?? []), ...roster.bots.peek()]
  return {
    withHandle: (handle) => candidates.find((bot) => handleOf(bot) === handle)?.id ?? botId('', handle),
    nameOf: (bot) => roster.titleOf(bot),
  }
}
