import { computed, signal } from '@preact/signals'
import { logFailure, messageOf } from '../core/errors'
import type { Lifetime } from '../core/lifetime'
import { SharedRuns } from '../core/queue'
import { findOrCreateBotChat, retireBotChat } from '../gateway/bot-chat'
import { BOT_CHAT } from '../gateway/profile'
import { type ChatAddress, ChatWindow } from '../host/chat-window'
import type { Desktop } from '../host/desktop'
import type { Bot, BotId } from './bot'
import type { Roster } from './roster'

export type Opening = { is: 'opening' } | { is: 'failed'; reason: string }

type Owner = Pick<Bot, 'connectionId' | 'profile'>

/** Each bot's one lasting chat, and the way to its others. */
export class BotChats {
  /** The bots whose chat is being opened, or could not be. */
  readonly openings = signal<ReadonlyMap<BotId, Opening>>(new Map())
  readonly window: ChatWindow
  /** The bot whose Bot Chat is Desktop's current chat, even if a tab covers it. */
  readonly current = computed(() => {
    const { connectionId, stored } = this.desktop.front.chat.value
    return this.roster.withChat(connectionId, stored)?.id
  })
  private readonly lookups = new SharedRuns<ChatAddress>()
  private readonly renewals = new SharedRuns<void>()
  /** The user's latest wish. A slow lookup must not pull them back from where they have gone since. */
  private latest: { bot?: BotId; done?: Promise<void> } = {}

  constructor(
    private readonly roster: Roster,
    private readonly desktop: Desktop,
    lifetime: Lifetime,
  ) {
    this.window = new ChatWindow(desktop, lifetime)
    lifetime.add(desktop.surfaces.tabOpened.on(() => (this.latest = {})))
  }

  /** Finds the chat, or makes it. However many ask at once, in however many windows, there is one. */
  find(asked: Bot): Promise<ChatAddress> {
    return this.lookups.run(asked.id, () => this.lookUp(this.roster.byId.peek().get(asked.id) ?? asked))
  }

  /** Never rejects: a failure is kept in `openings`, and the pane shows it with Retry. */
  open(bot: Bot): Promise<void> {
    if (this.latest.bot === bot.id && this.latest.done) return this.latest.done
    const wish: BotChats['latest'] = { bot: bot.id }
    const open = async (): Promise<void> => {
      let outcome: Opening | undefined
      this.mark(bot.id, { is: 'opening' })
      try {
        const chat = await this.find(bot)
        if (this.latest === wish) await this.window.show(chat)
      } catch (error) {
        outcome = { is: 'failed', reason: messageOf(error) }
      }
      wish.done = undefined
      if (this.latest === wish || this.latest.bot !== bot.id) this.mark(bot.id, outcome)
    }
    this.latest = wish
    wish.done = open()
    return wish.done
  }

  /** Opens any stored conversation of a bot. Never rejects: a failure is shown with Retry. */
  async openConversation({ connectionId, profile }: Owner, id: string, messages = 0): Promise<void> {
    this.latest = {}
    await this.window.show({ connectionId, profile, id, messages }).catch((error: unknown) => {
      const retry = (): void => void this.openConversation({ connectionId, profile }, id, messages)
      const action = { label: 'Retry', onClick: retry }
      this.desktop.toast({ kind: 'error', title: 'Could not open the chat', message: messageOf(error), action })
    })
  }

  /** An ordinary chat with the bot, beside its Bot Chat. */
  newChat(bot: Owner): Promise<void> {
    this.latest = {}
    return this.window.startDraft(bot).catch(this.desktop.reportFailure('Could not start a chat'))
  }

  /** Gives the bot an empty Bot Chat and opens it. The old one stays among its sessions. */
  startFresh(bot: Bot): Promise<void> {
    return this.renewals.run(bot.id, async () => {
      const connection = this.roster.connectionOf(bot)
      const old = await this.find(bot)
      // Whoever asks for the chat meanwhile gets the new one.
      const fresh = await this.lookups.run(bot.id, async () => {
        await connection.windows.exclusively(`chat ${bot.id}`, () => retireBotChat(connection, bot.profile, old.id))
        return this.lookUp(this.roster.byId.peek().get(bot.id) ?? bot, old.messages > 0 ? old.id : undefined)
      })
      if (fresh.messages > 0) throw new Error('Hermes gave a chat that is not empty. Try again.')
      this.latest = {}
      await this.open(bot)
    })
  }

  mark(id: BotId, opening?: Opening): void {
    const openings = new Map(this.openings.peek())
    if (opening) openings.set(id, opening)
    else openings.delete(id)
    this.openings.value = openings
  }

  private async lookUp(bot: Bot, retired?: string): Promise<ChatAddress> {
    const { connectionId, profile, details, meta } = bot
    const connection = this.roster.connectionOf(bot)
    const machine = this.roster.machine(connectionId)
    const pin = details.chatByTitle ? undefined : (meta.shared.chat ?? undefined)
    const chat = await connection.windows.exclusively(`chat ${bot.id}`, () =>
      findOrCreateBotChat(connection, profile, retired ? undefined : pin),
    )
    if (machine?.state.peek().is === 'offline') void machine.refresh()
    const isNew = chat.id !== bot.chat?.id
    if (isNew) machine?.setChat(profile, { title: BOT_CHAT, preview: '', at: 0, ...chat })
    const preview = (): unknown => isNew && chat.messages > 0 && machine?.refresh()
    // Bot Mode 0.20.4 and the roster's preview find the chat by this pin, and Hermes teaches bots to message each
    // other only once some profile has Bot Mode's block. A pin that someone set meanwhile stays.
    if (!connection.lacks('profiles') && !details.chatByTitle && pin !== chat.id) {
      const stale = (stored?: string | null): boolean => (stored ?? undefined) === pin || stored === retired
      const pinning = this.roster
        .updateMeta(bot, ({ shared }) => (stale(shared.chat) ? { shared: { chat: chat.id } } : {}))
        .then(preview, logFailure(`Could not pin the chat of ${profile}`))
      if (retired) await pinning
    } else preview()
    return { connectionId, profile, ...chat }
  }
}
