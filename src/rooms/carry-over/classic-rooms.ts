import * as v from 'valibot'
import { hashOf } from '../../avatars/look'
import { type Bot, type BotId, botId } from '../../bots/bot'
import type { Roster } from '../../bots/roster'
import { isRecord } from '../../core/data'
import { oneLine } from '../../core/text'
import { extra, text } from '../../gateway/rpc'

/** Later Bot Modes copy each room's last messages to this key of the `default` profile's `ui_meta`. */
export const mirrorOn = (bot?: Bot): unknown => bot?.details.meta['hermes-bots-groups']

const Line = v.object({
  at: v.pipe(v.number(), v.minValue(0), v.maxValue(8e15)),
  from: v.object({ kind: v.string(), name: text, source: text }),
  text,
  truncated: extra(v.boolean()),
  images: v.nullish(v.array(v.object({ name: text, data: text })), []),
})
const Member = v.object({ name: v.string(), connectionId: text, connectionLabel: text })
const Stored = v.object({
  name: text,
  roomId: text,
  log: v.array(extra(Line)),
  members: v.nullish(v.array(extra(Member)), []),
})

export type ClassicLine = v.InferOutput<typeof Line> & { id: string; bot?: BotId }

/** A room that Bot Mode runs from Desktop. */
export interface ClassicRoom {
  /** The same on every computer, and fit to be a room's id. */
  id: string
  name: string
  members: BotId[]
  lines: ClassicLine[]
  /** How many of its messages are damaged. */
  unreadable: number
}

const entriesOf = (value: unknown): [string, unknown][] => (isRecord(value) ? Object.entries(value) : [])
/** Hashed from both ends, so that no two names that people choose share an id. */
const digest = (text: string): string =>
  `${hashOf(text).toString(36)}${hashOf([...text].reverse().join(' ')).toString(36)}`

/** Those that have messages. This computer's copy is the fuller one, so it wins over a gateway's. */
export function classicRooms(local: unknown, roster: Roster): ClassicRoom[] {
  const machines = roster.machines.value.map(({ connection }) => connection.id)
  const rooms = new Map<string, ClassicRoom>()
  const deleted = new Set<string>()
  const add = (key: string, stored: unknown, home: string): void => {
    const parsed = v.safeParse(Stored, stored)
    if (!parsed.success || deleted.has(`id:${parsed.output.roomId}`)) return
    const room = toRoom({ ...parsed.output, name: oneLine(parsed.output.name || key) }, home, roster)
    if (room.lines.length > 0) rooms.set(room.id, room)
  }
  for (const home of machines) {
    const mirror = mirrorOn(roster.byId.value.get(botId(home, 'default')))
    if (!isRecord(mirror)) continue
    for (const [key] of entriesOf(mirror.deleted)) deleted.add(key)
    for (const [key, stored] of entriesOf(mirror.rooms)) add(key, stored, home)
  }
  for (const [name, stored] of entriesOf(local)) add(name, stored, machines[0] ?? '')
  return [...rooms.values()]
}

function toRoom(
  { name, roomId, log, members }: v.InferOutput<typeof Stored>,
  home: string,
  roster: Roster,
): ClassicRoom {
  const byLabel = (label: string): string | undefined =>
    roster.machines.value.find(({ connection }) => connection.transport.label === label)?.connection.id
  const find = (profile: string, ...connections: (string | undefined)[]): Bot | undefined =>
    connections.map((id) => roster.byId.value.get(botId(id ?? '', profile))).find(Boolean)
  const seats = members.flatMap((member) => {
    const bot = member && find(member.name, member.connectionId, byLabel(member.connectionLabel), home)
    return bot ? { bot, sources: [member.connectionLabel, member.connectionId] } : []
  })
  const grouped = roster.bots.value.filter(({ meta: { shared } }) => (shared.groups ?? [shared.group]).includes(name))

  const readable = log.filter((line) => line !== undefined)
  const ids = new Set<string>()
  const lines = readable.map((line): ClassicLine => {
    const { kind, name: profile, source } = line.from
    // Not made from the text, which a gateway's copy cuts short.
    let id = `bm${line.at.toString(36)}${digest(profile)}`
    while (ids.has(id)) id += 'x'
    ids.add(id)
    if (kind === 'user') return { ...line, id }
    const namesakes = seats.filter(({ bot }) => bot.profile === profile)
    const seat = namesakes.find(({ bot, sources }) => (source ? sources.includes(source) : bot.connectionId === home))
    return {
      ...line,
      id,
      bot: (seat ?? namesakes[0])?.bot.id ?? botId(source ? (byLabel(source) ?? '') : home, profile),
    }
  })
  const seated = new Set([...seats.map(({ bot }) => bot), ...grouped].map(({ id }) => id))
  return { id: `bm${digest(roomId || name)}`, name, members: [...seated], lines, unreadable: log.length - lines.length }
}
