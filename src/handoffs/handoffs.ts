import type { ReadonlySignal } from '@preact/signals'
import { type BotId, splitBotId } from '../bots/bot'
import type { Bots } from '../bots/bots'
import { steer } from '../gateway/open-chat'
import { LiveTurns } from '../rooms/live-turns'
import { StoredValue } from '../storage/stored-value'
import { CANCELLED, HANDOFFS_FORMAT, type Handoff, isUnderWay, type NewHandoff } from './handoff'
import { reportText } from './message'

const KEPT_WHEN_OVER = 50

type Change = (stored: Handoff) => Partial<Handoff> | false

/** Every hand-off, and what the user can do about one. Each action is a stored change, which the courier obeys. */
export class Handoffs {
  readonly stored: StoredValue<Handoff[]>
  /** Oldest first. */
  readonly all: ReadonlySignal<Handoff[]>
  /** By a leg's ref. */
  readonly turns: LiveTurns

  constructor(readonly bots: Bots) {
    const { services } = bots
    this.stored = new StoredValue(services, HANDOFFS_FORMAT, [])
    this.all = this.stored.value
    this.turns = new LiveTurns('hand-offs', services, services.lifetime)
  }

  /** Gives their ids. Desktop may refuse a message after Muster has seen it, so one sent again is not asked again. */
  async add(requests: NewHandoff[]): Promise<string[]> {
    const { clock, newId } = this.bots.services
    const ids: string[] = []
    await this.stored.update((stored) => {
      const spent = new Set(stored.filter((old) => old.stage === 'over' || old.dismissed).slice(0, -KEPT_WHEN_OVER))
      const list = stored.filter((old) => !spent.has(old))
      for (const request of requests) {
        const twin = list.find((old) => old.stage === 'asking' && isUnderWay(old) && keyOf(old) === keyOf(request))
        const id = twin?.id ?? newId()
        const blank = { id, at: clock.now(), ref: newId(), files: [], references: [], leftOut: [] }
        if (!twin) list.push({ ...blank, stage: 'asking', ...request })
        ids.push(id)
      }
      return list
    })
    return ids
  }

  /** Gives the hand-off as changed, or undefined if `change` declined. */
  async change(id: string, change: Change): Promise<Handoff | undefined> {
    let changed: Handoff | undefined
    await this.stored.update((list) =>
      list.map((old) => {
        const patch = old.id === id && change(old)
        if (!patch) return old
        changed = { ...old, ...patch }
        return changed
      }),
    )
    return changed
  }

  cancel(id: string): Promise<unknown> {
    // A prompt that has left must be stopped, and a relayed one is still owed an answer.
    const change: Change = (old) =>
      isUnderWay(old) && (old.ticket || old.envelope ? { stopping: true } : { problem: CANCELLED })
    return this.change(id, change)
  }

  /** Sends the leg anew, or with `look` only asks the gateway again what became of it. */
  retry(id: string, look = false): Promise<unknown> {
    const anew = look ? {} : { ref: this.bots.services.newId(), ticket: undefined }
    return this.change(id, (old) => !!old.problem && { ...anew, problem: undefined, stopping: false, dismissed: false })
  }

  dismiss(id: string): Promise<unknown> {
    return this.change(id, (old) => !isUnderWay(old) && { dismissed: true, files: [] })
  }

  /** Gives a reply that is waiting to the turn that the asking chat is running now. */
  async steer(id: string): Promise<void> {
    const change: Change = (old) =>
      old.stage === 'reporting' && isUnderWay(old) && !old.ticket && !!this.busyInFront(old.chat) && { stage: 'over' }
    const taken = await this.change(id, change)
    if (!taken) return
    try {
      const { connectionId, profile } = splitBotId(taken.sender)
      const live = this.busyInFront(taken.chat)
      // Hermes drops what steers a chat that is idle.
      if (!live) throw new Error('The turn has just ended.')
      const text = reportText(taken, this.named(taken.target))
      await steer(this.bots.services.connections.get(connectionId), profile, live, text)
    } catch (error) {
      await this.change(id, () => ({ stage: 'reporting', ref: this.bots.services.newId() }))
      throw error
    }
  }

  /** The live id of this chat, if Desktop has it in front and in the middle of a turn. */
  busyInFront(chat: string | undefined): string | undefined {
    const { front } = this.bots.services.desktop
    const { stored, live } = front.chat.value
    return chat && stored === chat && live && front.busy.value[live] ? live : undefined
  }

  /** Enough of a bot to sign a message with, even if it has been deleted. */
  named(id: BotId) {
    const { roster } = this.bots
    return roster.byId.value.get(id) ?? { profile: splitBotId(id).profile, title: roster.titleOf(id) }
  }
}

const keyOf = ({ sender, target, chat, envelope, text }: NewHandoff): string =>
  [sender, target, chat, envelope, text].join('\n')
