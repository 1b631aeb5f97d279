import { computed, type ReadonlySignal, signal } from '@preact/signals'
import * as v from 'valibot'
import { KeyedQueue } from '../../core/queue'
import { fold, hasWords } from '../../core/text'
import type { Format } from '../../storage/format'
import { StoredValue } from '../../storage/stored-value'
import type { Bot, BotId, GroupRef } from '../bot'
import type { Bots } from '../bots'
import { moveToGroup } from '../groups'
import { handleOf } from '../mention-names'
import { activeAt, inOrder, keepLineup, moveBeside } from '../order'
import type { Group } from '../roster'
import { troubleOf } from '../trouble'
import { Aim } from './aim'

const Choices = v.object({
  /** Until the user chooses, the order is by hand once any bot has been moved, on any computer. */
  byHand: v.optional(v.boolean()),
  folded: v.array(v.string()),
  botModeNoted: v.optional(v.boolean()),
})
type Choices = v.InferOutput<typeof Choices>
export const PANE_FORMAT: Format<Choices> = { name: 'pane setting', version: 1, schema: Choices }

export interface Filter {
  label: string
  keeps(bot: Bot): boolean
}

export type Item = { key: string; bot: Bot; group?: undefined } | { key: string; group: Group; bot?: undefined }

const searchTexts = new WeakMap<Bot, string>()

/** Whether each of the folded `words` is somewhere in what the bot is called or said to be. */
export function matches(bot: Bot, words: readonly string[]): boolean {
  const { title, name, profile, machine, group, details } = bot
  const text =
    searchTexts.get(bot) ??
    fold([title, name, profile, `@${handleOf(bot)}`, machine, group?.name, details.description].join(' '))
  searchTexts.set(bot, text)
  return hasWords(text, words)
}

/** What the Bots pane lists, and in which order. */
export class PaneModel {
  readonly typed = signal('')
  readonly search = computed(() => fold(this.typed.value))
  readonly filter = signal<Filter | undefined>(undefined)
  readonly filters: Record<'unread' | 'active' | 'trouble' | 'hidden' | 'rooms', Filter> = {
    unread: { label: 'Unread', keeps: (bot) => this.bots.marks.isUnread(bot.id) },
    active: { label: 'Active now', keeps: (bot) => this.bots.activity.active.value.has(bot.id) },
    trouble: { label: 'Cannot run', keeps: (bot) => troubleOf(this.bots, bot) !== undefined },
    hidden: { label: 'Hidden', keeps: (bot) => bot.meta.shared.hidden === true },
    rooms: { label: 'Rooms', keeps: () => false },
  }
  readonly narrowed = computed(() => Boolean(this.search.value || this.filter.value))
  readonly choices: StoredValue<Choices>
  /** Whether the stored choices have been read. */
  readonly loaded = signal(false)
  readonly aim: Aim
  /** Who has a chip above the list. */
  readonly active: ReadonlySignal<ReadonlySet<BotId>>
  private readonly times: ReadonlySignal<Map<BotId, number>>
  private readonly anyMoved = computed(() => this.bots.roster.bots.value.some((bot) => bot.meta.own.order))
  readonly byHand = computed(() => this.choices.value.value.byHand ?? this.anyMoved.value)
  private readonly ordered = computed(() =>
    inOrder(this.bots.roster.bots.value, this.byHand.value, ({ id }) => this.times.value.get(id) ?? 0),
  )
  /** Ungrouped bots, then each group. A search or a filter also finds what is hidden or folded away. */
  readonly items = computed(() => {
    const words = this.search.value.split(' ')
    const filter = this.filter.value
    const sections = new Map<string | undefined, Item[]>()
    for (const bot of this.ordered.value) {
      if (this.narrowed.value ? !matches(bot, words) || filter?.keeps(bot) === false : bot.meta.shared.hidden) continue
      const rows = sections.get(bot.group?.id) ?? []
      rows.push({ key: bot.id, bot })
      sections.set(bot.group?.id, rows)
    }
    const grouped = this.bots.roster.groups.value.flatMap((group): Item[] => {
      const rows = sections.get(group.id)
      return rows ? [{ key: group.id, group }, ...(this.isFolded(group) ? [] : rows)] : []
    })
    return [...(sections.get(undefined) ?? []), ...grouped]
  })
  private readonly moves = new KeyedQueue()

  constructor(readonly bots: Bots) {
    this.aim = new Aim(bots.services.clock)
    this.active = this.aim.steady(bots.activity.active)
    this.times = this.aim.steady(computed(() => new Map(bots.roster.bots.value.map((bot) => [bot.id, activeAt(bot)]))))
    this.choices = new StoredValue(bots.services, PANE_FORMAT, { folded: [] })
    void this.choices.loaded.then(() => {
      this.loaded.value = true
    })
  }

  choose(change: (choices: Choices) => Partial<Choices>): Promise<unknown> {
    return this.choices
      .update((choices) => ({ ...choices, ...change(choices) }))
      .catch(this.bots.services.desktop.reportFailure('That choice was not saved'))
  }

  /** Folds every bot's text ahead of the first key, which would otherwise pay for all of it. */
  prepareSearch(): void {
    for (const bot of this.ordered.peek()) matches(bot, [])
  }

  isFolded({ id }: GroupRef): boolean {
    return !this.narrowed.value && this.choices.value.value.folded.includes(id)
  }

  setFolded({ id }: GroupRef, on: boolean): void {
    // A search shows every group open, so the change would come as a surprise afterwards.
    if (this.narrowed.peek()) return
    void this.choose(({ folded }) => ({ folded: [...folded.filter((other) => other !== id), ...(on ? [id] : [])] }))
  }

  /** The bot above or below, in the same group. */
  neighbour(id: BotId, step: number): Bot | undefined {
    const items = this.items.peek()
    const at = items.findIndex((item) => item.key === id)
    return at < 0 ? undefined : items[at + step]?.bot
  }

  /** One place up or down. */
  step(id: BotId, step: 1 | -1): void {
    this.move(id, async (bot) => {
      const target = this.neighbour(id, step)
      if (target) await this.place(bot, target, step > 0)
    })
  }

  drop(id: BotId, { bot: target, group }: Item, after: boolean): void {
    if (target?.id === id) return
    this.move(id, (bot) =>
      target && (this.byHand.peek() || target.group?.id === bot.group?.id)
        ? this.place(bot, target, after)
        : moveToGroup(this.bots.roster, bot, group ?? target?.group),
    )
  }

  private async place(bot: Bot, target: Bot, after: boolean): Promise<void> {
    const wasByHand = this.byHand.peek()
    if (!wasByHand && !this.anyMoved.peek()) await keepLineup(this.bots.roster, bot.connectionId, this.ordered.peek())
    await moveBeside(this.bots.roster, bot, target, after)
    if (wasByHand) return
    await this.choose(() => ({ byHand: true }))
    this.bots.services.desktop.toast({ kind: 'info', message: 'Your bots are now ordered by hand.' })
  }

  /** Each move starts from where the one before it ended, however quickly the keys were pressed. */
  private move(id: BotId, task: (bot: Bot) => Promise<void>): void {
    const { roster, services } = this.bots
    const run = async (): Promise<void> => {
      const bot = roster.byId.peek().get(id)
      if (bot) await task(bot)
    }
    this.moves.run('', run).catch(services.desktop.reportFailure(`${roster.titleOf(id)} was not moved`))
  }
}
