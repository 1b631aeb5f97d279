import { effect, signal } from '@preact/signals'
import { type Bot, type BotId, splitBotId } from '../bots/bot'
import { handleOf } from '../bots/mention-names'
import { completeMention, findMentions } from '../bots/mentions'
import { logFailure } from '../core/errors'
import { Lifetime } from '../core/lifetime'
import { loadAhead, onFirstTool, steer, takesPicturesByPath } from '../gateway/open-chat'
import type { Draft, Suggestion } from '../host/composer'
import type { Services } from '../host/services'
import { packed } from './attachments'
import { NEW_CHAT_MS } from './courier'
import type { Handoffs } from './handoffs'
import { alreadySentText } from './message'

/** Each starts a backend of about 130 MB. */
const MAX_TARGETS = 8
const MAX_SUGGESTIONS = 8
const WARM = { forMs: 60_000, bots: 3, readLength: 2000 }

/** Turns the mentions in Desktop's message box into hand-offs. */
export class Mentioning {
  /** Whether the text in the box mentions a teammate. */
  readonly typed = signal(false)
  private readonly services: Services
  private readonly warm = new Set<BotId>()
  /** Follows the latest message until its turn is under way. */
  private following = new Lifetime()

  constructor(private readonly handoffs: Handoffs) {
    this.services = handoffs.bots.services
    const { desktop, lifetime } = this.services
    const { composer } = desktop
    composer.claimMentions((draft) => this.claim(draft))
    composer.suggest((query) => this.suggest(query))
    lifetime.add(
      () => this.following.dispose(),
      composer.onTyped((text) => {
        const { targets } = this.mentionedIn(text.slice(0, WARM.readLength))
        this.typed.value = targets.length > 0
        for (const bot of targets) this.warmUp(bot)
      }),
      composer.onSent(() => {
        const { stored } = desktop.front.chat.peek()
        this.typed.value = false
        for (const { id, chat, stage, dismissed } of handoffs.all.peek()) {
          if (chat !== stored || stage !== 'over' || dismissed) continue
          handoffs.dismiss(id).catch(logFailure('Could not put a hand-off away'))
        }
      }),
    )
  }

  private mentionedIn(text: string) {
    const { roster, activity } = this.handoffs.bots
    const { ids, ambiguous } = findMentions(text, roster.bots.peek())
    const others = ids.filter((id) => id !== activity.inFront.peek())
    return { targets: others.flatMap((id) => roster.byId.peek().get(id) ?? []), ambiguous }
  }

  private claim(draft: Draft): (() => Promise<boolean>) | undefined {
    const { desktop } = this.services
    const { targets, ambiguous } = this.mentionedIn(draft.text)
    if (targets.length + ambiguous.length === 0) return undefined
    return async () => {
      try {
        if (ambiguous[0]) throw new Error(`Several bots are called ${ambiguous[0].name}. Choose one from the @ list.`)
        if (targets.length > MAX_TARGETS) throw new Error(`A message can go to ${MAX_TARGETS} bots at most.`)
        await this.send(draft, targets)
        return true
      } catch (error) {
        desktop.reportFailure('Your message was not sent')(error)
        return false
      }
    }
  }

  private async send({ text, attachments = [] }: Draft, targets: Bot[]): Promise<void> {
    const { desktop, connections } = this.services
    if (desktop.lacksRooms) throw new Error('This Hermes Desktop is too old for hand-offs. Run hermes update.')
    const { connectionId, stored: chat } = desktop.front.chat.peek()
    const sender = this.handoffs.bots.activity.inFront.peek()
    const isHere = (id: string): boolean =>
      desktop.registry.transports.peek().some((transport) => transport.id === id && transport.source.kind === 'local')
    const attached = attachments.filter((attachment) => attachment !== undefined)
    const requests = targets.map((bot) => {
      const near = bot.connectionId === connectionId
      const here = isHere(bot.connectionId)
      const pictures = here && takesPicturesByPath(connections.get(bot.connectionId))
      return { sender, chat, target: bot.id, text, ...packed(attached, { near, files: here && near, pictures }) }
    })
    this.follow(await this.handoffs.add(requests), sender, targets)
  }

  /** Learns the id of a chat that is only now being made, and keeps its bot from delivering the message too. */
  private follow(ids: string[], sender: BotId, targets: Bot[]): void {
    const { handoffs } = this
    const { desktop, connections, clock } = this.services
    const { connectionId, profile } = splitBotId(sender)
    const connection = connections.get(connectionId)
    const opened = desktop.front.chat.peek().stored
    let live: string | undefined
    const seen = new Map<string, string>()
    const finding = new Lifetime()
    this.following.dispose()
    this.following = new Lifetime()
    this.following.add(
      finding.dispose,
      onFirstTool(
        connection.transport,
        () => live,
        () =>
          steer(connection, profile, live ?? '', alreadySentText(targets)).catch(logFailure('Could not steer a turn')),
      ),
    )
    const find = (): void => {
      const front = desktop.front.chat.value
      const fits = handoffs.bots.activity.inFront.value === sender && (!opened || opened === front.stored)
      if (fits && front.live && front.stored) seen.set(front.live, front.stored)
      const busy = desktop.front.busy.value
      // The chat that took the message is the one that gets busy. Any other, the user has merely opened.
      const found = [...seen].find(([id]) => busy[id])
      if (!found) return
      live = found[0]
      finding.dispose()
      for (const id of opened ? [] : ids) {
        handoffs.change(id, (old) => !old.chat && { chat: found[1] }).catch(logFailure('Could not store a hand-off'))
      }
    }
    finding.add(clock.after(NEW_CHAT_MS, finding.dispose), effect(find))
  }

  private suggest(query: string): Suggestion[] {
    const { roster, activity } = this.handoffs.bots
    const { front, botModeOn } = this.services.desktop
    const matches = (completeMention(`@${query}`, query.length + 1, roster.bots.peek())?.matches ?? [])
      .flatMap(({ id, insert }) => {
        const bot = roster.byId.peek().get(id)
        return bot && id !== activity.inFront.peek() ? [{ bot, insert }] : []
      })
      .slice(0, MAX_SUGGESTIONS)
    if (query.length > 1 && matches[0] && !matches[1]) this.warmUp(matches[0].bot)
    // Desktop offers the profiles of the machine in front, and Bot Mode the handles of all.
    const offered = (bot: Bot): boolean => botModeOn.peek() || bot.connectionId === front.connectionId.peek()
    return matches
      .filter(({ bot, insert }) => !offered(bot) || insert !== `@${handleOf(bot)}`)
      .map(({ bot, insert }) => ({ insert, meta: [bot.title, bot.machine].filter(Boolean).join(' · ') }))
  }

  /** A backend takes seconds to start, and a message takes about as long to type. */
  private warmUp(bot: Bot): void {
    const { roster, chats, activity } = this.handoffs.bots
    const { clock, lifetime } = this.services
    const connection = roster.connectionOf(bot)
    const needless = this.warm.has(bot.id) || activity.working.peek().has(bot.id)
    if (needless || this.warm.size >= WARM.bots || connection.transport.dormant.peek()) return
    const warm = lifetime.own(new Lifetime())
    this.warm.add(bot.id)
    warm.add(() => this.warm.delete(bot.id), clock.after(WARM.forMs, warm.dispose))
    warm.add(connection.transport.backend(bot.profile)?.hold() ?? warm.dispose)
    chats
      .find(bot)
      .then((chat) => loadAhead(connection, bot.profile, chat.id, warm))
      .catch(logFailure(`Could not get ${bot.profile} ready`))
  }
}
