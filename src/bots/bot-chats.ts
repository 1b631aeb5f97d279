import { signal } from '@preact/signals'
import { logFailure, messageOf } from '../core/errors'
import { SharedRuns } from '../core/queue'
import { findOrCreateBotChat } from '../gateway/bot-chat'
import { BOT_CHAT } from '../gateway/profile'
import type { ChatAddress, Desktop } from '../host/desktop'
import type { Bot, BotId } from './bot'
import type { Roster } from './roster'

export type Opening = { is: 'opening' } | { is: 'failed'; reason: string }

/** Each bot's one lasting chat. */
export class BotChats {
  /** The bots whose chat is being opened, or could not be. */
  readonly openings = signal<ReadonlyMap<BotId, Opening>>(new Map())
  private readonly lookups = new SharedRuns<ChatAddress>()
  private readonly opens = new SharedRuns<void>()
  private wanted: BotId | undefined

  constructor(
    private readonly roster: Roster,
    private readonly desktop: Desktop,
  ) {}

  /** Finds the chat, or makes it. However many ask at once, in however many windows, there is one. */
  find(bot: Bot): Promise<ChatAddress> {
    return this.lookups.run(bot.id, async () => {
      const { connectionId, profile, details, meta } = bot
      const connection = this.roster.connectionOf(bot)
      const pin = details.chatByTitle ? undefined : (meta.shared.chat ?? undefined)
      const chat = await connection.windows.exclusively(`chat ${bot.id}`, () =>
        findOrCreateBotChat(connection, profile, pin),
      )
      if (chat.id !== bot.chat?.id) {
        this.roster.machine(connectionId)?.setChat(profile, { title: BOT_CHAT, preview: '', at: 0, ...chat })
      }
      // Bot Mode 0.20.4 and the roster's preview find the chat by this pin, and Hermes teaches bots to message each
      // other only once some profile has Bot Mode's block. A pin that someone set meanwhile stays.
      if (!connection.lacks('profiles') && !details.chatByTitle && pin !== chat.id) {
        this.roster
          .updateMeta(bot, ({ shared }) => ((shared.chat ?? undefined) === pin ? { shared: { chat: chat.id } } : {}))
          .catch(logFailure(`Could not pin the chat of ${profile}`))
      }
      return { connectionId, profile, ...chat }
    })
  }

  /** Never rejects: a failure is kept in `openings`, where the bot's row shows it with Retry. */
  open(bot: Bot): Promise<void> {
    this.wanted = bot.id
    return this.opens.run(bot.id, async () => {
      this.mark(bot.id, { is: 'opening' })
      try {
        const chat = await this.find(bot)
        // A slow lookup must not pull the user back from a bot that they have clicked since.
        if (this.wanted === bot.id) await this.desktop.openChat(chat)
        this.mark(bot.id)
      } catch (error) {
        this.mark(bot.id, { is: 'failed', reason: messageOf(error) })
      }
    })
  }

  mark(id: BotId, opening?: Opening): void {
    const openings = new Map(this.openings.peek())
    if (opening) openings.set(id, opening)
    else openings.delete(id)
    this.openings.value = openings
  }
}
