import { effect, untracked } from '@preact/signals'
import { type Bot, type BotId, splitBotId } from '../bots/bot'
import { sleep } from '../core/clock'
import { logFailure, messageOf } from '../core/errors'
import { Lifetime } from '../core/lifetime'
import { messagesIn } from '../gateway/open-chat'
import { answerEnvelope } from '../gateway/relay'
import type { Ending, Ticket } from '../gateway/turn/types'
import type { Inbox } from '../inbox/inbox'
import { CANCELLED, type Handoff, isUnderWay } from './handoff'
import type { Handoffs } from './handoffs'
import { happeningOf } from './inbox-items'
import { askText, contextOf, reportText } from './message'

const STORAGE_RETRY_MS = 5000
/** How long after Send Desktop may still be making a new chat. */
export const NEW_CHAT_MS = 30_000
const STOPPED: Ending = { outcome: 'stopped', text: '' }

/**
 * Runs each hand-off's legs, in one window at a time. Every turn runs on its bot's own backend, where Desktop would show
 * that chat: on any other, opening the chat would run the turn a second time, and its next turn would not know of it.
 */
export function startCourier(handoffs: Handoffs, inbox: Inbox): void {
  const { bots } = handoffs
  const { roster, chats, activity } = bots
  const { windows, clock, lifetime, desktop, newId } = bots.services
  const running = new Set<string>()
  lifetime.add(handoffs.all.subscribe(startLegs))

  function startLegs(): void {
    for (const { id, ref } of handoffs.all.peek().filter(isUnderWay)) {
      if (running.has(ref) || lifetime.ended) continue
      running.add(ref)
      void windows
        .exclusively(`hand-off ${ref}`, () => runLeg(id, ref))
        .catch((error: unknown) => {
          // The ticket is still stored, so the next try finds the same turn.
          if (!lifetime.ended) logFailure('Could not store a hand-off')(error)
          return sleep(clock, STORAGE_RETRY_MS)
        })
        .then(() => {
          running.delete(ref)
          startLegs()
        })
    }
  }

  async function runLeg(id: string, ref: string): Promise<void> {
    // Another window may have finished the leg while this one waited.
    const handoff = await amend({ id, ref }, {})
    if (!handoff) return
    const ending = await (handoff.stage === 'asking' ? ask(handoff) : report(handoff)).catch(
      (error: unknown): Ending => ({ outcome: handoff.ticket ? 'uncertain' : 'failed', reason: messageOf(error) }),
    )
    if (lifetime.ended) return
    const next = { ref: newId(), ticket: undefined, stopping: false }
    const ended = await handoffs.change(id, (old) => isLeg(old, ref) && afterLeg(old, ending, next))
    if (ended && handoff.stage === 'asking' && ending.outcome === 'replied') {
      inbox.record(happeningOf(handoffs, ended, clock.now()))
    }
  }

  function ask(handoff: Handoff): Promise<Ending> {
    const context = contextFor(handoff)
    // The failure is taken up below, once the target is free.
    context.catch(() => {})
    return inLine(handoff, handoff.target, async () => {
      const bot = await botOf(handoff.target)
      const chat = handoff.ticket?.session ?? (await chats.find(bot)).id
      const text = askText({ ...handoff, context: await context }, handoffs.named(handoff.sender))
      return runTurn(handoff, bot, chat, text)
    })
  }

  async function contextFor(handoff: Handoff): Promise<string> {
    const { id, chat, context, envelope, sender } = handoff
    if (context !== undefined || envelope || !chat) return context ?? ''
    const bot = await botOf(sender)
    const read = contextOf(await messagesIn(roster.connectionOf(bot), bot.profile, chat), id, bot)
    await amend(handoff, { context: read })
    return read
  }

  async function report(handoff: Handoff): Promise<Ending> {
    const { envelope, reply, refusal, at } = handoff
    const bot = await botOf(handoff.sender)
    if (envelope) {
      await answerEnvelope(roster.connectionOf(bot), bot.profile, envelope, { reply, error: refusal })
      return STOPPED
    }
    const made = await waitUntil(handoff, ({ chat }) => !!chat, at + NEW_CHAT_MS - clock.now())
    // A chat that never came to be cannot take the reply, which must still arrive somewhere.
    const chat = made?.chat ?? (await chats.find(bot)).id
    if (!made?.chat) await amend(handoff, { chat })
    const text = reportText(handoff, handoffs.named(handoff.target))
    return inLine(handoff, chat, () => runTurn(handoff, bot, chat, text))
  }

  /** Hermes joins the prompts that queue for one chat into one turn, so they wait here instead. */
  function inLine(handoff: Handoff, line: string, turn: () => Promise<Ending>): Promise<Ending> {
    return handoff.ticket ? turn() : windows.exclusively(`hand-offs to ${line}`, turn)
  }

  async function runTurn(handoff: Handoff, bot: Bot, chat: string, text: string): Promise<Ending> {
    const { ref, ticket, stage } = handoff
    const asking = stage === 'asking'
    // Desktop counts a chat as busy from Send, a moment before the gateway does.
    if (!ticket && !(await waitUntil(handoff, () => !handoffs.busyInFront(chat)))) return STOPPED
    const keepTicket = async (kept: Ticket): Promise<void> => {
      const patch = { ticket: kept, ...(asking && { targetChat: chat }) }
      if (!(await amend(handoff, patch))) throw new Error('The hand-off was withdrawn.')
    }
    const turn = roster.connectionOf(bot).startTurn({
      profile: bot.profile,
      conversation: { id: chat, ownBackend: true },
      ref,
      text,
      files: asking ? handoff.files : [],
      ticket,
      keepTicket,
    })
    const shown = new Lifetime()
    shown.add(
      handoffs.turns.add(ref, turn),
      activity.begin(bot.id),
      effect(() => void (wanted(handoff) || untracked(() => turn.stop()))),
    )
    const ending = await turn.result.finally(shown.dispose)
    if (ending.outcome === 'replied') activity.said(bot.id, chat, ending.text)
    return ending
  }

  /** The hand-off as it now stands, unless the user has called this leg off. */
  function wanted({ ref }: Handoff): Handoff | undefined {
    return handoffs.all.value.find((now) => isLeg(now, ref) && !now.stopping)
  }

  function waitUntil(leg: Handoff, ready: (now: Handoff) => boolean, limitMs?: number): Promise<Handoff | undefined> {
    const waiting = lifetime.child()
    return new Promise<Handoff | undefined>((resolve) => {
      if (limitMs !== undefined) waiting.add(clock.after(limitMs, () => resolve(wanted(leg))))
      waiting.add(
        effect(() => {
          const now = wanted(leg)
          if (!now || ready(now)) resolve(now)
        }),
      )
    }).finally(waiting.dispose)
  }

  function amend({ id, ref }: Pick<Handoff, 'id' | 'ref'>, patch: Partial<Handoff>): Promise<Handoff | undefined> {
    return handoffs.change(id, (old) => isLeg(old, ref) && patch)
  }

  /** Just after a reload, the roster may not have the bot yet. */
  async function botOf(id: BotId): Promise<Bot> {
    const { connectionId, profile } = splitBotId(id)
    if (!roster.machine(connectionId)) await desktop.registry.refresh()
    if (!roster.byId.peek().has(id)) await roster.machine(connectionId)?.refresh()
    const bot = roster.byId.peek().get(id)
    if (!bot) throw new Error(`${profile} has been deleted, or its machine is out of reach.`)
    return bot
  }
}

const isLeg = (handoff: Handoff, ref: string): boolean => handoff.ref === ref && isUnderWay(handoff)

function afterLeg({ stage, envelope, stopping }: Handoff, ending: Ending, next: Partial<Handoff>): Partial<Handoff> {
  const problem = 'reason' in ending ? { outcome: ending.outcome, reason: ending.reason } : undefined
  // Once the reply is in the chat, stopping the bot's report of it is no failure.
  if (stage === 'reporting') return problem ? { problem } : { ...next, stage: 'over' }
  const back: Partial<Handoff> = { ...next, stage: 'reporting', files: [], context: '' }
  if (ending.outcome === 'replied') {
    return { ...back, reply: ending.text, problem: stopping && !envelope ? CANCELLED : undefined }
  }
  return envelope
    ? { ...back, refusal: problem?.reason ?? 'The user cancelled it.' }
    : { problem: problem ?? CANCELLED }
}
