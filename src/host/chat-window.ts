import { computed, type ReadonlySignal } from '@preact/signals'
import { messageOf } from '../core/errors'
import type { Lifetime } from '../core/lifetime'
import { follow } from './atoms'
import type { Draft } from './composer'
import type { Desktop } from './desktop'

export interface ChatAddress {
  connectionId: string
  profile: string
  /** The stored session id. */
  id: string
  /** How many messages it holds: Desktop waits for a transcript only if there is one. */
  messages: number
}

/** Before Bot Mode's middleware, which would turn the command into another. */
const FIRST = -1000

/** The part of Desktop's window that shows a conversation. */
export class ChatWindow {
  /** False while a tab, such as a room, covers the chat. */
  readonly uncovered: ReadonlySignal<boolean>
  /** What the user asked for last: a chat, or a tab and the way back to it. Nothing slower may pull them away. */
  private wish: { backToTab?: () => void } = {}

  constructor(
    private readonly desktop: Desktop,
    lifetime: Lifetime,
  ) {
    const { host, front } = desktop
    const visible = (pane: string) => follow(lifetime, host.paneVisibility?.(pane), true)
    lifetime.add(desktop.surfaces.tabOpened.on((backToTab) => (this.wish = { backToTab })))
    const main = visible('workspace')
    const tiles = new Map<string, ReadonlySignal<boolean>>()
    this.uncovered = computed(() => {
      if (main.value) return true
      const { stored } = front.chat.value
      if (!stored) return false
      const tile = tiles.get(stored) ?? visible(`session-tile:${stored}`)
      tiles.set(stored, tile)
      return tile.value
    })
  }

  async show(finding: ChatAddress | Promise<ChatAddress>): Promise<void> {
    const { host, front } = this.desktop
    const isLatest = this.newWish()
    const chat = await finding
    if (!isLatest()) return
    await this.open(chat)
    // Desktop cannot be told to drop a chat whose backend is still starting.
    if (!isLatest()) return this.wish.backToTab?.()
    // Desktop 0.20.4 brings the chat's tab forward when the chat changes, or when it is asked for in place.
    if (!this.uncovered.peek() && front.chat.peek().stored === chat.id) {
      const route = this.desktop.routeTo(chat)
      const options = { profile: chat.profile, route, awaitHydration: false, expectHistory: false }
      await host.openSession?.(chat.id, { ...options, intent: 'in-place', keepAllProfilesScope: route !== undefined })
    }
  }

  /** Shows an empty draft for the profile. */
  async startDraft(bot: Pick<ChatAddress, 'connectionId' | 'profile'>): Promise<void> {
    const { host } = this.desktop
    if (!host.newChat) throw new Error('This Hermes Desktop cannot start a chat for a plugin. Run hermes update.')
    const route = this.desktop.routeTo(bot)
    const isLatest = this.newWish()
    if (!route && this.needsSwitch(bot.connectionId)) await host.ensureAgent?.(bot.connectionId, bot.profile)
    if (isLatest()) host.newChat(route ?? bot.profile)
  }

  /**
   * Offers `/new` and `/reset` to `take`. Desktop puts a cancelled message back as a draft, so a command that has been
   * taken goes on to it, and it shows a blank chat until the fresh one opens.
   */
  onReset(take: () => 'taken' | 'refused' | undefined): void {
    const handler = (draft: Draft): Draft | null => {
      const [command, rest] = /^\s*\/(?:new|reset)(?:\s+(\S)|\s*$)/i.exec(draft.text) ?? []
      const answer = command && take()
      if (!answer) return draft
      // More than the command would be lost, and Bot Mode would turn it into another.
      const isKept = answer === 'refused' || rest || draft.attachments?.length || this.desktop.botModeOn.peek()
      return isKept ? null : { ...draft, text: '/new' }
    }
    this.desktop.context.register({ id: 'reset', area: 'composer.middleware', order: FIRST, data: { handler } })
  }

  /** Resolves once the chat is on screen, or the user has gone on to another. */
  private async open(chat: ChatAddress): Promise<void> {
    const { connectionId, profile, id, messages } = chat
    const { host } = this.desktop
    if (!host.openSession) throw new Error('This Hermes Desktop cannot open a chat for a plugin. Run hermes update.')
    const route = this.desktop.routeTo(chat)
    if (!route && this.needsSwitch(connectionId)) await host.ensureAgent?.(connectionId, profile)
    const options = { profile, route, awaitHydration: true, expectHistory: messages > 0 }
    try {
      await host.openSession(id, { ...options, intent: 'main', keepAllProfilesScope: route !== undefined })
    } catch (error) {
      if (!messageOf(error).includes('superseded')) throw error
    }
  }

  /** To Desktop 0.20.4 a bare profile name means the primary connection, and only while that is in front. */
  private needsSwitch(connectionId: string): boolean {
    const { front } = this.desktop
    return [connectionId, front.connectionId.peek()].some((id) => id !== front.primaryId.peek())
  }

  /** Gives what tells whether the user has asked for nothing else since. */
  private newWish(): () => boolean {
    const wish = {}
    this.wish = wish
    return () => this.wish === wish
  }
}
