import { computed, type Signal, signal } from '@preact/signals'
import { type BotId, botId, splitBotId } from '../bots/bot'
import type { Bots } from '../bots/bots'
import { logFailure } from '../core/errors'
import { Emitter } from '../core/lifetime'
import { runNow, runningPlace } from '../gateway/cron/runner'
import { listRunChats, listRuns, readRun } from '../gateway/cron/runs'
import { StoredValue } from '../storage/stored-value'
import { type RoutineDraft, settingsOf } from './draft'
import { createLedgers, type Ledgers } from './ledgers'
import { type Entry, mayBeUnsafe, promptOf, type Routine, SETTINGS_FORMAT, tagOf, titleOf } from './routine'
import { isSleeper, makeSafe } from './waking'
import { watchRoutines } from './watcher'
import type { Zone } from './zone'

/** Half of what Hermes lets a command take. */
const SLOW_MS = 5 * 60_000
export const UNSAFE =
  'An early Bot Mode may have put its text into a shell command. Edit it and replace the task first.'

/** Every bot's routines. */
export class Routines {
  readonly ledgers: Ledgers
  readonly settings
  /** Why a profile's due routines are not running. */
  readonly obstacles
  /** As last listed. Reading it asks nothing of a gateway. */
  readonly all = computed(() =>
    [...this.ledgers.entries.value].flatMap(([store, entries]) =>
      (this.bots.roster.byId.value.has(store) ? entries : []).map((entry): Routine => {
        const bot = this.ownerOf(store, entry)
        const known = this.built.get(entry)
        const routine =
          known?.bot === bot ? known : { ...entry, key: `${store} ${entry.id}`, title: titleOf(entry), bot, store }
        this.built.set(entry, routine)
        return routine
      }),
    ),
  )
  readonly byBot = computed(() => {
    const lists = new Map<BotId, Routine[]>()
    for (const routine of this.all.value) lists.get(routine.bot)?.push(routine) ?? lists.set(routine.bot, [routine])
    return lists
  })
  /** Made elsewhere, and running only while their bot is awake. */
  readonly dormant = computed(() => {
    const waits = (each: Routine): boolean => each.state === 'active' && isSleeper(this.bots, each.store)
    return new Set(this.all.value.filter((each) => !each.own && waits(each) && !mayBeUnsafe(each)))
  })
  /** Asks the pane to come forward. */
  readonly shown = new Emitter<{ bot?: BotId; key?: string }>()
  private readonly zones = new Map<BotId, Signal<Zone>>()
  private readonly built = new WeakMap<Entry, Routine>()

  constructor(readonly bots: Bots) {
    const { services } = bots
    const deleted = new Set<BotId>()
    // A new bot may take a deleted one's name.
    this.ledgers = createLedgers(services, (bot) => deleted.has(bot) && !bots.roster.byId.peek().has(bot))
    this.settings = new StoredValue(services, SETTINGS_FORMAT, {})
    this.obstacles = watchRoutines(bots, this.ledgers, this.settings)
    services.lifetime.add(
      bots.deleted.on((bot) => {
        deleted.add(bot)
        this.ledgers.forget(bot).catch(logFailure('Could not forget routines'))
      }),
    )
  }

  /** Asks the gateway for one bot's routines. It starts no backend. */
  async list(bot: BotId): Promise<Routine[]> {
    await this.ledgers.refresh(bot)
    const problem = this.ledgers.problems.peek()[bot]
    if (problem) throw new Error(problem)
    return this.byBot.peek().get(bot) ?? []
  }

  /** Lists every profile that has not been listed in the last five minutes. Failures are in `ledgers.problems`. */
  async listAll(wanted: () => boolean = () => true): Promise<readonly Routine[]> {
    const { roster, services } = this.bots
    await this.ledgers.loaded
    for (const { id, connectionId } of roster.bots.peek()) {
      const stale = services.clock.now() - (this.ledgers.checked.get(id) ?? 0) > 300_000
      const ready = roster.machine(connectionId)?.state.peek().is === 'ready'
      if (stale && ready && wanted()) await this.ledgers.refresh(id)
    }
    return this.all.peek()
  }

  /** From the list, from when it was saved here, or from its last run. Undefined when only `preview` can be had. */
  async wholePrompt(routine: Routine): Promise<string | undefined> {
    const known = promptOf(routine)
    if (known !== undefined || !routine.preview) return known
    const cron = this.ledgers.cron(routine.store)
    const [chat] = await listRunChats(cron, routine.id)
    if (!chat) return undefined
    const { asked } = await readRun(cron, chat.id, chat.id === this.bots.services.desktop.front.chat.peek().stored)
    // Hermes puts its own words, and earlier output, in front of the prompt.
    const [, ...found] = asked.split(routine.preview)
    return found.length === 1 ? routine.preview + found[0] : undefined
  }

  /** Gives the new job's id. One that is made paused is never due, not even for a moment. */
  async create(bot: BotId, draft: RoutineDraft): Promise<string> {
    const given = settingsOf({ ...draft, title: draft.title ?? '' }, `[bot:${splitBotId(bot).profile}] `)
    const { name = '', prompt = '', schedule = '', limit = 0 } = given
    const settings = { name, schedule, limit, continuity: Boolean(draft.continuity) && !this.lacksContinuity(bot) }
    // A job that could not be remembered here would never be woken, so storage is tried first.
    await this.list(bot)
    let id = ''
    await this.ledgers.refresh(bot, async (cron) => {
      id = await cron.create({ ...settings, prompt }, draft.paused, draft.toBotChat)
      // Stands for the job until it is listed.
      const state = draft.paused ? 'paused' : 'active'
      const blank = { preview: '', cut: true, next: 0, last: 0, failure: '', done: 0 }
      return { ...settings, ...blank, id, state, prompt, own: true, room: draft.room }
    })
    return id
  }

  /** Sends only what is in `changes`, so a prompt that is left out stays whole. An empty `room` ends the reports. */
  async edit(routine: Routine, changes: Partial<RoutineDraft>): Promise<void> {
    const { id, store, done } = routine
    // Renaming must neither tag a job that had no tag nor move it to another bot.
    const tag = tagOf(routine)
    const settings = settingsOf(changes, tag ? `[bot:${tag}] ` : '')
    const { prompt } = settings
    if (mayBeUnsafe(routine) && !prompt && changes.schedule) throw new Error(UNSAFE)
    // Hermes counts the runs that a job has already had against its limit.
    if (changes.schedule?.kind === 'once') settings.limit = done + 1
    else if (changes.schedule && routine.schedule.startsWith('once')) settings.limit ??= 0
    await this.ledgers.refresh(store, async (cron) => {
      await cron.edit(id, settings)
      return { id, room: changes.room ?? routine.room, ...(prompt && { prompt }) }
    })
  }

  async setPaused(routine: Routine, paused: boolean): Promise<void> {
    const { id, store } = routine
    if (!paused && mayBeUnsafe(routine)) throw new Error(UNSAFE)
    await this.ledgers.refresh(store, async (cron) => {
      await cron.change(paused ? 'pause' : 'resume', id)
      // To resume a routine is to ask for it to run.
      return paused ? undefined : { id, own: true, next: 0 }
    })
  }

  async remove({ id, store }: Routine): Promise<void> {
    await this.ledgers.refresh(store, async (cron) => {
      if ((await cron.list()).some((job) => job.id === id)) await cron.change('remove', id)
      return { id, state: 'finished', running: undefined, result: undefined, alarm: undefined }
    })
  }

  /** The routine, or its extra run, is `running` until the run is over, and then has its `result`. */
  async runNow(routine: Routine): Promise<void> {
    const { id, store, title, room } = routine
    const { bots, ledgers } = this
    const { clock } = bots.services
    if (mayBeUnsafe(routine)) throw new Error(UNSAFE)
    // Listing first: waking the bot also runs whatever else is due.
    await this.list(store)
    if (isSleeper(bots, store)) await makeSafe(bots, ledgers, store)
    const cron = ledgers.cron(store)
    const place = await runningPlace(cron)
    const [run] = await listRuns(cron, id, 1)
    const slow = run && (run.outcome === 'interrupted' || routine.last - run.at > SLOW_MS)
    // A job cannot be made due, so one that a command would cut off, or may not run, is copied for the backend.
    const prompt = (slow || !place) && routine.own && routine.prompt && promptOf(routine)
    if (prompt) {
      const schedule = { kind: 'once', at: new Date(clock.now()) } as const
      await this.create(store, { title: `Extra run: ${title}`, prompt, room, schedule })
      return
    }
    if (!place) throw new Error('From here it would run with another bot’s secrets. Run it on the Cron page.')
    await ledgers.note(store, id, () => ({ running: clock.now() }))
    try {
      await runNow(place, id)
    } catch (error) {
      await ledgers.note(store, id, () => ({ running: undefined }))
      throw error
    } finally {
      await ledgers.refresh(store, undefined, true)
    }
  }

  /** Brings the pane forward: at one routine, at a bot's, or at all. */
  show(target?: Routine | BotId): void {
    this.shown.emit(typeof target === 'object' ? target : { bot: target })
    if (typeof target === 'object') void this.markSeen(target)
  }

  /** Opens the conversation of a run, the last one unless given. Without one, it shows the routine. */
  async openRun(routine: Routine, chat = routine.result?.chat): Promise<void> {
    if (chat) await this.bots.chats.window.show({ ...splitBotId(routine.store), id: chat, messages: 1 })
    else this.show(routine)
    if (chat === routine.result?.chat) await this.markSeen(routine)
  }

  async markSeen({ store, id, result: shown, alarm }: Routine): Promise<void> {
    if (!shown || (shown.seen && !alarm)) return
    // A run that has ended meanwhile has not been seen.
    await this.ledgers
      .note(store, id, ({ result }) =>
        result?.at === shown.at ? { result: { ...result, seen: true }, alarm: undefined } : {},
      )
      .catch(this.bots.services.desktop.reportFailure('Could not mark the run as seen'))
  }

  /** The zone that a profile's cron counts in, as far as it is known. Reading it in a view looks it up, once. */
  zoneOf(store: BotId): Zone {
    const { zones, ledgers } = this
    const zone = zones.get(store) ?? signal<Zone>()
    if (!zones.has(store)) {
      zones.set(store, zone)
      const learn = async (): Promise<Zone> => (zone.value = await ledgers.cron(store).zone())
      learn().catch(logFailure('Could not read the time zone'))
    }
    if (zone.value || splitBotId(store).connectionId === 'local') return zone.value
    return ledgers.entries.value.get(store)?.find(({ offset }) => offset !== undefined)?.offset
  }

  lacksContinuity(bot: BotId): string | undefined {
    return this.bots.services.connections.find(splitBotId(bot).connectionId)?.lacks('profiles')
  }

  /** The bot in a job's tag, if there is such a bot, and otherwise the one that holds the job. */
  ownerOf(store: BotId, entry: Entry): BotId {
    const tagged = botId(splitBotId(store).connectionId, tagOf(entry) ?? '')
    return this.bots.roster.byId.value.has(tagged) ? tagged : store
  }
}
