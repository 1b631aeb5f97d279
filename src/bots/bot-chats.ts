import { computed, signal } from '@preact/signals'
import { logFailure, messageOf } from '../core/errors'
import type { Lifetime } from '../core/lifetime'
import { SharedRuns } from '../core/queue'
import { findOrCreateBotChat, retireBotChat } from '../gateway/bot-chat'
import { BOT_CHAT } from '../gateway/profile'
import { type ChatAddress, ChatWindow } from '../host/chat-window'
import type { Desktop } from '../host/desktop'
import type { Bot, BotAddress, BotId } from './bot'
import type { Roster } from './roster'

export type Opening = { is: 'opening' } | { is: 'failed'; reason: string }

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

  constructor(
    private readonly roster: Roster,
    private readonly desktop: Desktop,
    lifetime: Lifetime,
  ) {
    this.window = new ChatWindow(desktop, lifetime)
  }

  /** Finds the chat, or makes it. However many ask at once, in however many windows, there is one. */
  find(asked: Bot): Promise<ChatAddress> {
    return this.lookups.run(asked.id, () => this.lookUp(this.roster.byId.peek().get(asked.id) ?? asked))
  }

  /** Never rejects: a failure is kept in `openings`, and the pane shows it with Retry. */
  async open(bot: Bot): Promise<void> {
    const opening: Opening = { is: 'opening' }
    this.mark(bot.id, opening)
    const outcome = await this.window.show(this.find(bot)).then(
      () => undefined,
      (error: unknown): Opening => ({ is: 'failed', reason: messageOf(error) }),
    )
    if (this.openings.peek().get(bot.id) === opening) this.mark(bot.id, outcome)
  }

  /** Opens any stored conversation of a bot. Never rejects: a failure is shown with Retry. */
  async openConversation({ connectionId, profile }: BotAddress, id: string, messages = 0): Promise<void> {
    await this.window.show({ connectionId, profile, id, messages }).catch((error: unknown) => {
      const retry = (): void => void this.openConversation({ connectionId, profile }, id, messages)
      const action = { label: 'Retry', onClick: retry }
      this.desktop.toast({ kind: 'error', title: 'Could not open the chat', message: messageOf(error), action })
    })
  }

  /** An ordinary chat with the bot, beside its Bot Chat. */
  newChat(bot: BotAddress): Promise<void> {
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
