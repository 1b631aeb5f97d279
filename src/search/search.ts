import { signal } from '@preact/signals'
import type { Bot, BotId } from '../bots/bot'
import type { Bots } from '../bots/bots'
import type { Machine } from '../bots/machine'
import { messageOf } from '../core/errors'
import type { Dispose } from '../core/lifetime'
import { clip, fold, hasWords, listOf, wordsOf } from '../core/text'
import { listConversations } from '../gateway/bot-chat'
import type { Room } from '../rooms/room'
import type { Rooms } from '../rooms/rooms'
import type { RoomTabs } from '../rooms/view/tabs'
import { promptOf, type Routine } from '../routines/routine'
import type { Routines } from '../routines/routines'
import { LogDigest } from './log-digest'
import { INDEX_FORMAT, type IndexSlice, indexOf, isSaid, placesIn } from './message-index'

export interface Hit {
  bot?: BotId
  title: string
  text: string
  /** Zero for what has no time. */
  at: number
  open(): void
}

export interface Results {
  words: string[]
  /** Only those with hits. `more` tells that the limit cut one short. */
  sections: { name: string; hits: Hit[]; more: boolean }[]
}

type Indexed = Hit & { folded: string }
const indexed = (hit: Omit<Hit, 'at'> & { at?: number }, also = ''): Indexed => ({
  at: 0,
  ...hit,
  folded: fold(`${hit.title} ${hit.text} ${also}`),
})

const newest = <T extends { at: number }>(all: T[], limit: number): T[] =>
  all.sort((a, b) => b.at - a.at).slice(0, limit)

/** While logs are being read, results are refreshed this often. */
const REFRESH_MS = 300
const KEPT_MS = 10 * 60_000

/** One search over bots, rooms, routines and conversations. It holds nothing in memory until it is used. */
export class Search {
  /** Changes whenever there is more to find. */
  readonly version = signal(0)
  readonly loading = signal(false)
  /** What could not be searched: the names, by the reason. */
  private readonly missed = new Map<string, Set<string>>()
  private readonly messages: LogDigest<IndexSlice>
  private readonly conversations = new Map<BotId, Indexed[]>()
  private cancelForget: Dispose | undefined
  private visit = 0
  private refreshedAt = 0

  constructor(
    readonly bots: Bots,
    private readonly rooms: Rooms,
    private readonly tabs: RoomTabs,
    private readonly routines: Routines,
  ) {
    this.messages = new LogDigest(rooms, INDEX_FORMAT, indexOf)
  }

  get gaps(): string[] {
    return [...this.missed].map(([reason, names]) => `${clip(listOf([...names]), 120)}: ${reason}`)
  }

  /** Brings what is searched up to date. Never rejects: failures become `gaps`. */
  async begin(): Promise<void> {
    const visit = ++this.visit
    this.cancelForget?.()
    this.missed.clear()
    this.loading.value = true
    const goOn = (): boolean => {
      if (this.bots.services.clock.now() >= this.refreshedAt + REFRESH_MS) this.refresh()
      return visit === this.visit
    }
    const machines = this.bots.roster.machines.peek()
    await Promise.all([
      this.readRooms(goOn),
      this.readRoutines(goOn),
      ...machines.map((machine) => this.readMachine(machine, goOn)),
    ])
    if (visit === this.visit) this.loading.value = false
    this.refresh()
  }

  /** Stops reading. What was read is let go unless search is soon used again. */
  end(): void {
    this.visit++
    this.cancelForget = this.bots.services.clock.after(KEPT_MS, () => {
      this.messages.release()
      this.conversations.clear()
    })
  }

  /** The newest `limit` hits of each section. */
  async find(query: string, limit: number): Promise<Results> {
    const words = wordsOf(query)
    if (words.length === 0) return { words, sections: [] }
    const bots = this.bots.roster.bots.peek()
    const among = (all: Indexed[]): Hit[] => all.filter(({ folded }) => hasWords(folded, words))
    const found = {
      Bots: among(bots.map(this.botHit)),
      Rooms: among(this.rooms.all.peek().map(this.roomHit)),
      Routines: among(this.routines.all.peek().map(this.routineHit)),
      Conversations: among(bots.flatMap(({ id }) => this.conversations.get(id) ?? [])),
      'Room messages': await this.scan(words, limit + 1),
    }
    const sections = Object.entries(found).flatMap(([name, hits]) =>
      hits[0] ? { name, hits: newest(hits, limit), more: hits.length > limit } : [],
    )
    return { words, sections }
  }

  private async scan(words: string[], limit: number): Promise<Hit[]> {
    const places: { room: Room; seq: number; at: number }[] = []
    for (const room of this.rooms.all.peek()) {
      const enough = places.length + limit
      for (const slice of this.messages.slices(room)) {
        for (const place of placesIn(slice, words)) places.push({ room, ...place })
        if (places.length >= enough) break
      }
    }
    const hits = newest(places, limit).map(({ room, seq }) => this.messageHits(room, seq))
    return (await Promise.all(hits)).flat()
  }

  /** The index has no message as it was written, so that comes from the log. */
  private async messageHits(room: Room, seq: number): Promise<Hit[]> {
    const { name } = room.definition.peek()
    const entries = await room.log.journal.read(seq - 1, seq).catch((error) => this.miss(name, messageOf(error)))
    return (entries ?? []).filter(isSaid).map((said) => ({
      bot: said.kind === 'user' ? undefined : said.bot,
      title: `${room.authorOf(said)} · ${name}`,
      text: said.text,
      at: said.at,
      open: () => this.tabs.open(room, seq),
    }))
  }

  private readonly botHit = (bot: Bot): Indexed => {
    const text = [bot.details.description, bot.chat?.preview].filter(Boolean).join(' · ')
    const open = () => this.bots.chats.open(bot)
    return indexed({ bot: bot.id, title: bot.title, text, open }, `@${bot.profile} ${bot.name ?? ''}`)
  }

  private readonly roomHit = (room: Room): Indexed => {
    const { name, purpose } = room.definition.peek()
    return indexed({ title: name, text: purpose, open: () => this.tabs.open(room) })
  }

  private readonly routineHit = (routine: Routine): Indexed => {
    const { bot, preview } = routine
    const title = `${this.bots.roster.titleOf(bot)} · ${routine.title}`
    return indexed({ bot, title, text: promptOf(routine) ?? preview, open: () => this.routines.show(routine) })
  }

  private async readRoutines(goOn: () => boolean): Promise<void> {
    await this.routines.listAll(goOn).catch((error) => this.miss('Routines', messageOf(error)))
    for (const [bot, problem] of Object.entries(this.routines.ledgers.problems.peek())) {
      if (problem) this.miss(`${this.bots.roster.titleOf(bot)}’s routines`, problem)
    }
  }

  private async readRooms(goOn: () => boolean): Promise<void> {
    await this.rooms.ready
    for (const room of this.rooms.all.peek()) {
      if (!goOn()) return
      await this.messages.update(room, goOn).catch((error) => this.miss(room.definition.peek().name, messageOf(error)))
    }
  }

  private async readMachine({ connection, state }: Machine, goOn: () => boolean): Promise<void> {
    const { label, launchProfile } = connection.transport
    const kind = connection.detected.peek()
    if (!kind || state.peek().is !== 'ready') return this.miss(label, 'not connected.')
    for (const bot of this.bots.roster.bots.peek()) {
      if (bot.connectionId !== connection.id || !goOn()) continue
      if (!kind.listsAnyProfile && bot.profile !== launchProfile) {
        this.miss(bot.title, 'this Hermes lists conversations only by starting the bot. Run hermes update.')
        continue
      }
      try {
        const chats = await listConversations(connection, bot.profile)
        const hits = chats.map(({ id, title, preview, at, messages }) => {
          const open = (): void => void this.bots.chats.openConversation(bot, id, messages)
          return indexed({ bot: bot.id, title: `${bot.title} · ${title || 'Untitled'}`, text: preview, at, open })
        })
        this.conversations.set(bot.id, hits)
      } catch (error) {
        this.miss(bot.title, messageOf(error))
      }
    }
  }

  private miss(name: string, reason: string): undefined {
    this.missed.set(reason, (this.missed.get(reason) ?? new Set<string>()).add(name))
  }

  private refresh(): void {
    this.refreshedAt = this.bots.services.clock.now()
    this.version.value++
  }
}
