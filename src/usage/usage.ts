import * as v from 'valibot'
import type { Bots } from '../bots/bots'
import { messageOf } from '../core/errors'
import { plural } from '../core/text'
import type { Logged } from '../rooms/engine/entries'
import type { Rooms } from '../rooms/rooms'
import type { Routines } from '../routines/routines'
import { LogDigest } from '../search/log-digest'
import type { Format } from '../storage/format'
import { ChatMeter } from './chat-meter'
import { type Spend, SpendSchema } from './tally'

/** The turns in a slice of a room's log, and the sessions in which they ran. */
const SliceSchema = v.object({ turns: v.array(SpendSchema), sessions: v.array(v.string()) })
type Slice = v.InferOutput<typeof SliceSchema>
export const TURNS_FORMAT: Format<Slice> = { name: 'usage index', version: 1, schema: SliceSchema }

function turnsIn(entries: Logged[]): Slice {
  const turns = entries.filter((entry) => entry.kind === 'turn')
  return {
    turns: turns.map(({ at, bot, model, tokens }) => ({
      at,
      bot,
      model,
      tokens: tokens && tokens.input + tokens.output,
    })),
    sessions: [...new Set(entries.flatMap((entry) => (entry.kind === 'sent' ? entry.ticket.session : [])))],
  }
}

export interface Counted {
  spends: Spend[]
  /** What could not be read, and why. */
  gaps: string[]
}

/** Tokens as rooms have logged them and as this Desktop has seen them in chats. */
export class Usage {
  readonly logs: LogDigest<Slice>
  private readonly meter: ChatMeter

  constructor(
    readonly bots: Bots,
    readonly rooms: Rooms,
    readonly routines: Routines,
  ) {
    this.logs = new LogDigest(rooms, TURNS_FORMAT, turnsIn)
    this.meter = new ChatMeter(bots)
  }

  /** Every turn. Never rejects. Until `logs` is released, counting again reads only what is new. */
  async count(goOn = (): boolean => true): Promise<Counted> {
    await this.rooms.ready
    const spends: Spend[] = []
    const inRooms = new Set<string>()
    const gaps: string[] = []
    const missed = (what: string) => (error: unknown) => void gaps.push(`${what}: ${messageOf(error)}`)
    for (const room of this.rooms.all.peek()) {
      if (goOn()) await this.logs.update(room, goOn).catch(missed(room.definition.peek().name))
      for (const { turns, sessions } of this.logs.slices(room)) {
        for (const turn of turns) spends.push({ ...turn, room: room.id })
        for (const session of sessions) inRooms.add(session)
      }
    }
    const chats = await this.meter.spends(inRooms).catch(missed('Bots’ own chats'))
    if (chats?.damaged) gaps.push(`${plural(chats.damaged, 'chat turn')} whose record cannot be read.`)
    return { spends: spends.concat(chats?.spends ?? []), gaps }
  }
}
