import { effect, type ReadonlySignal, signal } from '@preact/signals'
import type { Bot, BotId } from '../bots/bot'
import { handleOf } from '../bots/mention-names'
import { completeMention, findMentions } from '../bots/mentions'
import { logFailure } from '../core/errors'
import { loadAhead, takesPicturesByPath } from '../gateway/open-chat'
import type { Claim, Draft, Suggestion } from '../host/composer'
import { packed } from './attachments'
import { NEW_CHAT_MS } from './courier'
import type { Handoffs } from './handoffs'
import { deliveredNote } from './message'

/** Each starts a backend of about 130 MB. */
const MAX_TARGETS = 8
const MAX_SUGGESTIONS = 8
const WARM = { forMs: 60_000, bots: 3, readLength: 2000 }

/** Turns the mentions in Desktop's message box into hand-offs. Gives whether the text in the box mentions a teammate. */
export function watchMentions(handoffs: Handoffs): ReadonlySignal<boolean> {
  const { roster, chats, activity, services } = handoffs.bots
  const { desktop, connections, clock, lifetime } = services
  const { composer, front, botModeOn } = desktop
  const typed = signal(false)
  const warm = new Set<BotId>()

  composer.claimMentions(claim)
  composer.suggest(suggest)
  lifetime.add(
    composer.onTyped((text) => {
      const { targets } = mentionedIn(text.slice(0, WARM.readLength))
      typed.value = targets.length > 0
      for (const bot of targets) warmUp(bot)
    }),
    composer.onSent(() => {
      const { stored } = front.chat.peek()
      typed.value = false
      for (const { id, chat, stage, dismissed } of handoffs.all.peek()) {
        if (chat !== stored || stage !== 'over' || dismissed) continue
        handoffs.dismiss(id).catch(logFailure('Could not put a hand-off away'))
      }
    }),
  )
  return typed

  function mentionedIn(text: string) {
    const { ids, ambiguous } = findMentions(text, roster.bots.peek())
    const others = ids.filter((id) => id !== activity.inFront.peek())
    return { targets: others.flatMap((id) => roster.byId.peek().get(id) ?? []), ambiguous }
  }

  function claim(draft: Draft): Claim | undefined {
    const { targets, ambiguous } = mentionedIn(draft.text)
    if (targets.length + ambiguous.length === 0) return undefined
    if (desktop.lacksRooms) {
      desktop.toast({ kind: 'warning', message: 'This Hermes Desktop is too old for hand-offs. Run hermes update.' })
      return undefined
    }
    return async () => {
      try {
        if (ambiguous[0]) throw new Error(`Several bots are called ${ambiguous[0].name}. Choose one from the @ list.`)
        if (targets.length > MAX_TARGETS) throw new Error(`A message can go to ${MAX_TARGETS} bots at most.`)
        for (const bot of targets) warmUp(bot)
        return deliveredNote(await send(draft, targets), targets)
      } catch (error) {
        desktop.reportFailure('Your message was not sent')(error)
        return undefined
      }
    }
  }

  async function send({ text, attachments = [] }: Draft, targets: Bot[]): Promise<string[]> {
    const { connectionId, stored: chat } = front.chat.peek()
    const sender = activity.inFront.peek()
    const attached = attachments.filter((attachment) => attachment !== undefined)
    const requests = targets.map((bot) => {
      const near = bot.connectionId === connectionId
      const here = desktop.registry.find(bot.connectionId)?.source.kind === 'local'
      const pictures = here && takesPicturesByPath(connections.get(bot.connectionId))
      return { sender, chat, target: bot.id, text, ...packed(attached, { near, files: here && near, pictures }) }
    })
    const ids = await handoffs.add(requests)
    if (!chat) findNewChat(ids, sender)
    return ids
  }

  /** Learns the id of the chat that Desktop is only now making for the message. */
  function findNewChat(ids: string[], sender: BotId): void {
    const seen = new Map<string, string>()
    const finding = lifetime.child()
    const find = (): void => {
      const { live, stored } = front.chat.value
      if (activity.inFront.value === sender && live && stored) seen.set(live, stored)
      const busy = front.busy.value
      // The chat that took the message is the one that gets busy. Any other, the user has merely opened.
      const found = [...seen].find(([id]) => busy[id])
      if (!found) return
      finding.dispose()
      for (const id of ids) {
        handoffs.change(id, (old) => !old.chat && { chat: found[1] }).catch(logFailure('Could not store a hand-off'))
      }
    }
    finding.add(clock.after(NEW_CHAT_MS, finding.dispose), effect(find))
  }

  function suggest(query: string): Suggestion[] {
    const matches = (completeMention(`@${query}`, query.length + 1, roster.bots.peek())?.matches ?? [])
      .flatMap(({ id, insert }) => {
        const bot = roster.byId.peek().get(id)
        return bot && id !== activity.inFront.peek() ? [{ bot, insert }] : []
      })
      .slice(0, MAX_SUGGESTIONS)
    if (query.length > 1 && matches[0] && !matches[1]) warmUp(matches[0].bot)
    // Desktop offers the profiles of the machine in front, and Bot Mode the handles of all.
    const offered = (bot: Bot): boolean => botModeOn.peek() || bot.connectionId === front.connectionId.peek()
    return matches
      .filter(({ bot, insert }) => !offered(bot) || insert !== `@${handleOf(bot)}`)
      .map(({ bot, insert }) => ({ insert, meta: [bot.title, bot.machine].filter(Boolean).join(' · ') }))
  }

  /** A backend takes seconds to start, and a message takes about as long to type. */
  function warmUp(bot: Bot): void {
    const connection = roster.connectionOf(bot)
    const needless = warm.has(bot.id) || activity.working.peek().has(bot.id)
    if (needless || warm.size >= WARM.bots || connection.transport.dormant.peek()) return
    const ready = lifetime.child()
    warm.add(bot.id)
    ready.add(() => warm.delete(bot.id), clock.after(WARM.forMs, ready.dispose))
    ready.add(connection.transport.backend(bot.profile)?.hold() ?? ready.dispose)
    chats
      .find(bot)
      .then((chat) => loadAhead(connection, bot.profile, chat.id, ready))
      .catch(logFailure(`Could not get ${bot.profile} ready`))
  }
}
