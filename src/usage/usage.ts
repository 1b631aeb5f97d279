import type { Bots } from '../bots/bots'
import { messageOf } from '../core/errors'
import { plural } from '../core/text'
import type { Rooms } from '../rooms/rooms'
import type { Routines } from '../routines/routines'
import { LogDigest } from '../search/log-digest'
import { ChatMeter } from './chat-meter'
import type { Spend } from './tally'

/** A turn, or the session in which one ran. */
type Trace = Spend | string

/** Tokens as rooms have logged them and as this Desktop has seen them in chats. */
export class Usage {
  private readonly meter: ChatMeter

  constructor(
    readonly bots: Bots,
    readonly rooms: Rooms,
    readonly routines: Routines,
  ) {
    this.meter = new ChatMeter(bots)
  }

  /** Gives a function that reads every turn. It remembers the logs, so that reading again costs only what is new. */
  reader(goOn = (): boolean => true): () => Promise<{ spends: Spend[]; gaps: string[] }> {
    const logs = new LogDigest((entry): Trace[] => {
      if (entry.kind === 'sent') return [entry.ticket.session]
      if (entry.kind !== 'turn') return []
      const { at, bot, model, tokens } = entry
      return [{ at, bot, model, tokens: tokens && tokens.input + tokens.output }]
    })
    return async () => {
      await this.rooms.ready
      const spends: Spend[] = []
      const sessions = new Set<string>()
      const gaps: string[] = []
      for (const room of this.rooms.all.peek()) {
        await logs.update(room, goOn).catch((error) => gaps.push(`${room.definition.peek().name}: ${messageOf(error)}`))
        for (const trace of logs.slices(room).flat()) {
          if (typeof trace === 'string') sessions.add(trace)
          else spends.push({ ...trace, room: room.id })
        }
      }
      const chats = await this.meter.spends(sessions)
      if (chats.damaged > 0) gaps.push(`${plural(chats.damaged, 'chat turn')} whose record cannot be read.`)
      return { spends: spends.concat(chats.spends), gaps }
    }
  }
}
