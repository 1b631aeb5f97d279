import { computed, effect, type ReadonlySignal, signal } from '@preact/signals'
import { type Clock, repeat } from '../core/clock'
import { Lifetime } from '../core/lifetime'
import type { Connection } from '../gateway/connection'
import type { Connections } from '../gateway/connections'
import type { Profile } from '../gateway/profile'
import type { MetaPatch } from '../gateway/profiles'
import type { Registry } from '../host/registry'
import type { Database } from '../storage/database'
import { Records } from '../storage/records'
import { type Bot, type BotAddress, type BotId, botId, distinctHandle, type GroupRef, type Origin, toBot } from './bot'
import { Machine, ROSTER_FORMAT } from './machine'
import { handleOf } from './mention-names'
import { type BotMeta, type MetaChange, patchMeta, readMeta } from './meta'

export interface Group extends GroupRef {
  bots: Bot[]
}

/** No event announces a change of profiles, or a message in another profile. A long list costs more to read. */
const POLL_MS = { usual: 25_000, long: 55_000 }
const LONG_ROSTER = 100
/** Showing the pane again reads the list again, but not more often than this. */
const MIN_GAP_MS = 5000

export const byName = new Intl.Collator(undefined, { numeric: true, sensitivity: 'base' }).compare

/** Every bot on every connection. */
export class Roster {
  readonly machines = signal<readonly Machine[]>([])
  readonly bots: ReadonlySignal<readonly Bot[]> = computed(() => this.assemble())
  readonly byId = computed(() => new Map(this.bots.value.map((bot) => [bot.id, bot])))
  /** Alphabetical. A group exists for as long as a bot is in it. */
  readonly groups = computed(() => groupsOf(this.bots.value))
  private readonly lifetime = new Lifetime()
  private readonly built = new WeakMap<Profile, Bot>()
  /** Changes that are on show while they are still being stored. */
  private readonly unstored = signal<readonly { bot: Bot; patch: MetaPatch }[]>([])
  private lastRefresh = 0

  constructor(
    private readonly connections: Connections,
    private readonly registry: Registry,
    database: Database,
    private readonly clock: Clock,
  ) {
    const cache = new Records(database, ROSTER_FORMAT)
    const sync = (wanted: readonly Connection[]): void => {
      const known = this.machines.peek()
      for (const machine of known) if (!wanted.includes(machine.connection)) machine.dispose()
      this.machines.value = wanted.map(
        (connection) => known.find((machine) => machine.connection === connection) ?? new Machine(connection, cache),
      )
    }
    this.lifetime.add(() => sync([]), connections.all.subscribe(sync))
    this.lastRefresh = clock.now()
    void registry.refresh()
  }

  /** Each machine is asked on its own, so that one that is slow or offline delays no other. */
  async refresh(): Promise<void> {
    this.lastRefresh = this.clock.now()
    const known = this.machines.peek()
    await Promise.all([this.registry.refresh(), ...known.map((machine) => machine.refresh())])
  }

  /** Keeps the list fresh while `watched` is true. At other times the roster costs nothing. */
  pollWhile(watched: ReadonlySignal<boolean>): void {
    this.lifetime.add(
      effect(() => {
        if (!watched.value) return undefined
        return repeat(this.clock, () => {
          if (this.clock.now() - this.lastRefresh >= MIN_GAP_MS) void this.refresh()
          return this.bots.value.length > LONG_ROSTER ? POLL_MS.long : POLL_MS.usual
        })
      }),
    )
  }

  machine(connectionId: string): Machine | undefined {
    return this.machines.value.find((machine) => machine.connection.id === connectionId)
  }

  /** The bot whose Bot Chat this session is. */
  withChat(connectionId: string, stored: string | undefined): Bot | undefined {
    return this.bots.value.find((bot) => stored && bot.chat?.id === stored && bot.connectionId === connectionId)
  }

  connectionOf(bot: Pick<Bot, 'connectionId'>): Connection {
    return this.connections.get(bot.connectionId)
  }

  /** What to call a bot that may since have been deleted. */
  titleOf(id: BotId, fallback = id.slice(id.lastIndexOf('/') + 1)): string {
    return this.byId.value.get(id)?.title ?? fallback
  }

  /**
   * Changes what is stored on a bot's profile. `change` is given a fresh reading, and may be asked more than once.
   * A profile that `isNew` has nothing stored, and so needs no reading first.
   */
  async updateMeta(bot: BotAddress, change: (meta: BotMeta) => MetaChange, isNew = false): Promise<void> {
    const { profiles } = this.connectionOf(bot)
    const stored = await profiles.updateMeta(bot.profile, (meta) => patchMeta(meta, change(readMeta(meta))), isNew)
    this.machine(bot.connectionId)?.update(stored)
  }

  /** As `updateMeta`, for a move in the list. That shows at once, and is taken back if it cannot be stored. */
  async rearrange(asked: Bot, change: (meta: BotMeta) => MetaChange): Promise<void> {
    const bot = this.byId.peek().get(asked.id) ?? asked
    const shown = { bot, patch: patchMeta(bot.details.meta, change(bot.meta)) }
    this.unstored.value = [...this.unstored.peek(), shown]
    try {
      await this.updateMeta(bot, change)
    } finally {
      this.unstored.value = this.unstored.peek().filter((other) => other !== shown)
    }
  }

  dispose(): void {
    this.lifetime.dispose()
  }

  private assemble(): Bot[] {
    const lists = this.machines.value.map(({ connection, profiles }) => ({
      connection,
      profiles: (profiles.value ?? []).map((profile) => this.withUnstored(connection.id, profile)),
    }))
    const reserved = new Set(lists.flatMap(({ profiles }) => profiles.map(({ name }) => handleOf({ profile: name }))))
    const taken = new Set<string>()
    const ranks = ranksIn(lists.flatMap(({ profiles }) => profiles.filter(({ name }) => name === 'default')))
    return lists.flatMap(({ connection, profiles }, index) =>
      profiles.map((profile) => {
        const { label } = connection.transport
        const clashes = taken.has(handleOf({ profile: profile.name }))
        const handle = clashes ? distinctHandle(profile.name, label, reserved) : undefined
        if (handle) reserved.add(handle)
        const called = handleOf({ profile: profile.name, handle })
        taken.add(called)
        const machine = index > 0 ? label : undefined
        return this.botFor(profile, { connectionId: connection.id, machine, handle, rank: ranks.get(called) })
      }),
    )
  }

  private withUnstored(connectionId: string, stored: Profile): Profile {
    const own = this.unstored.value.filter(({ bot }) => bot.id === botId(connectionId, stored.name))
    return own[0] ? { ...stored, meta: Object.assign({}, stored.meta, ...own.map(({ patch }) => patch)) } : stored
  }

  private botFor(profile: Profile, origin: Origin): Bot {
    const known = this.built.get(profile)
    const isSame = known?.handle === origin.handle && known?.machine === origin.machine && known?.rank === origin.rank
    const bot = known && isSame ? known : toBot(profile, origin)
    this.built.set(profile, bot)
    return bot
  }
}

function ranksIn(profiles: Profile[]): Map<string, number> {
  const lineup = profiles.map(({ meta }) => readMeta(meta).own.lineup).find(Boolean)
  return new Map(lineup?.map((handle, rank) => [handle, rank]))
}

function groupsOf(bots: readonly Bot[]): Group[] {
  const groups = new Map<string, Group>()
  for (const bot of bots) {
    if (!bot.group) continue
    const group = groups.get(bot.group.id) ?? { ...bot.group, bots: [] }
    group.bots.push(bot)
    groups.set(group.id, group)
  }
  return [...groups.values()].sort((a, b) => byName(a.name, b.name))
}
