import * as v from 'valibot'
import { readDataUrl } from '../../core/data-url'
import { clip, fold, plural } from '../../core/text'
import { readBotModeRooms } from '../../host/bot-mode-rooms'
import { StoredValue } from '../../storage/stored-value'
import { blankDefinition, MAX_ROOM_NAME } from '../definition'
import type { Entry } from '../engine/entries'
import type { Room } from '../room'
import type { Rooms } from '../rooms'
import { knownIn } from './catch-up'
import { type ClassicLine, type ClassicRoom, classicRooms } from './classic-rooms'

/** By Bot Mode's room: the room that it went into and the time of its last message then. Empty if it was declined. */
const Imports = v.record(v.string(), v.object({ room: v.optional(v.string()), upTo: v.optional(v.number()) }))
export const IMPORTS = { name: 'imports from Bot Mode', version: 1, schema: Imports }

/** Copies Bot Mode's rooms. It only ever reads what Bot Mode has stored. */
export class Importer {
  readonly done: StoredValue<v.InferOutput<typeof Imports>>

  constructor(private readonly rooms: Rooms) {
    this.done = new StoredValue(rooms.bots.services, IMPORTS, {})
  }

  /** The rooms with messages that have not been imported, and only those messages. Throws if its storage is damaged. */
  pending(): ClassicRoom[] {
    const { definitions, bots } = this.rooms
    return classicRooms(readBotModeRooms(), bots.roster).flatMap((classic) => {
      const { room = classic.id, upTo = -1 } = this.done.value.value[classic.id] ?? {}
      const lines = classic.lines.filter(({ at }) => at > upTo)
      return lines.length > 0 && !definitions.all.value.get(room)?.deleted ? { ...classic, lines } : []
    })
  }

  decline(classics: ClassicRoom[]): Promise<unknown> {
    return this.done.update((done) => ({ ...Object.fromEntries(classics.map(({ id }) => [id, {}])), ...done }))
  }

  /** Safe to repeat, here or in another window: a message that the log has is not added again. */
  async import(classic: ClassicRoom): Promise<void> {
    const room = await this.roomFor(classic)
    await room.withHistory(async () => {
      const { ids } = await knownIn(room.log)
      const lines = classic.lines.filter(({ id }) => !ids.has(id))
      if (lines.length === 0) return
      const entries = await Promise.all(lines.map((line) => entryFor(line, room)))
      const damaged = classic.unreadable > 0 ? ` ${plural(classic.unreadable, 'damaged message')} left out.` : ''
      const text = `${plural(lines.length, 'message')} above came from Bot Mode.${damaged}`
      await room.log.append((_, at) => [...entries, { kind: 'note', at, text }], true)
    })
    const upTo = Math.max(...classic.lines.map(({ at }) => at))
    await this.done.update((done) => ({ ...done, [classic.id]: { room: room.id, upTo } }))
  }

  /** A bot can be in several of Bot Mode's groups but in only one here, so a group of that name may lack some. */
  private async roomFor({ id, name, members }: ClassicRoom): Promise<Room> {
    const { byId, all, definitions } = this.rooms
    const known =
      byId.peek().get(this.done.value.peek()[id]?.room ?? id) ??
      all.peek().find((room) => {
        const { group, name: title, members: seated } = room.definition.peek()
        return group && fold(title) === fold(name) && members.every((bot) => seated.includes(bot))
      })
    if (known) await known.configure({})
    else await definitions.save(blankDefinition(id), () => ({ name: clip(name, MAX_ROOM_NAME), members }))
    const room = known ?? byId.peek().get(id)
    if (!room) throw new Error(`${name} was saved, but could not be opened.`)
    return room
  }
}

/** A bot's message is a post, so that it is given to that bot too: its session here is new. */
async function entryFor({ id, at, bot, images, truncated, text: said }: ClassicLine, room: Room): Promise<Entry> {
  const text = truncated ? `${said}\n\n(Bot Mode kept only the beginning of this message.)` : said
  if (bot) return { kind: 'post', at, id, bot, name: room.bots.roster.titleOf(bot), text }
  const files = await Promise.all(
    images.flatMap(({ name, data }, index) => {
      const file = readDataUrl(data)
      return file ? room.attachments.add({ name: name || 'image', ...file }, `${id}-${index}`) : []
    }),
  )
  return { kind: 'user', at, id, text, to: [], style: 'discuss', ...(files.length > 0 && { files }) }
}
