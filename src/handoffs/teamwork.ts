import { computed, effect, signal } from '@preact/signals'
import * as v from 'valibot'
import { hashOf } from '../avatars/look'
import type { Bot } from '../bots/bot'
import type { Bots } from '../bots/bots'
import { handleOf } from '../bots/mention-names'
import { isRecord } from '../core/data'
import { logFailure, messageOf } from '../core/errors'
import { freshRuns } from '../core/queue'
import { hasRelay } from '../gateway/relay'
import { writeSoulSection } from '../gateway/soul-section'
import type { Format } from '../storage/format'
import { StoredValue } from '../storage/stored-value'
import { lineOf, sectionFor } from './section'

const Settings = v.object({
  on: v.boolean(),
  /** Whether to teach messaging through SOUL.md where Hermes does not teach it. */
  teach: v.boolean(),
  /** By bot: a hash of the section that this computer last wrote. No other SOUL.md is touched unasked. */
  written: v.record(v.string(), v.number()),
})
type Settings = v.InferOutput<typeof Settings>

export const TEAMWORK_FORMAT: Format<Settings> = { name: 'teamwork setting', version: 1, schema: Settings }

type Hashes = Settings['written']
const NO_SECTION = -2
const unknownFor = (bots: readonly Bot[]): Hashes => Object.fromEntries(bots.map(({ id }) => [id, -1]))

/** A team that is being made changes many times in a row. */
const SETTLE_MS = 1000

/** Keeps each bot taught how to reach the others and, while Teamwork is on, who they are. */
export class Teamwork {
  readonly settings: StoredValue<Settings>
  /** The bots whose SOUL.md could not be written, and why. */
  readonly problems = signal<readonly string[]>([])

  /** The roster changes with every message, and the work below grows with the square of the team. This does neither. */
  private readonly teamKey = computed(() => {
    const { on } = this.settings.value.value
    return this.bots.roster.bots.value.map((bot) => [bot.id, handleOf(bot), bot.group?.id, on && lineOf(bot)]).join()
  })

  /** The sections that are not as they should be, on machines that can be reached. */
  private readonly due = computed(() => {
    const { on, teach, written } = this.settings.value.value
    const { roster, chats } = this.bots
    const untaught = (bot: Bot): boolean => roster.connectionOf(bot).detected.value?.teachesMessaging === 'no'
    if (!on && !chats.current.value && Object.keys(written).length === 0) return []
    const team = this.teamKey.value ? roster.bots.peek() : []
    const lines = new Map(on ? team.map((bot) => [bot, lineOf(bot)]) : [])
    return team.flatMap((bot) => {
      if (roster.machine(bot.connectionId)?.state.value.is !== 'ready') return []
      // Without Teamwork, a profile is taught once it is used as a bot.
      const used = on || bot.id in written || chats.current.value === bot.id
      const far = hasRelay(roster.connectionOf(bot))
      const mates = [...lines.keys()].filter((mate) => mate !== bot && (far || mate.connectionId === bot.connectionId))
      const distance = (mate: Bot): number => Number(!bot.group || mate.group?.id !== bot.group.id)
      const listed = mates.sort((a, b) => distance(a) - distance(b)).map((mate) => lines.get(mate) ?? '')
      const section = sectionFor(bot, teach && used && untaught(bot), listed)
      const hash = section ? hashOf(section) : NO_SECTION
      return hash === (written[bot.id] ?? NO_SECTION) ? [] : [{ bot, section, hash }]
    })
  })

  constructor(private readonly bots: Bots) {
    const { services, chats, roster } = bots
    this.settings = new StoredValue(services, TEAMWORK_FORMAT, { on: false, teach: true, written: {} })
    const work = computed(() => this.due.value.map(({ bot, hash }) => bot.id + hash).join())
    const sync = (): void => void this.sync().catch(logFailure('Could not teach the bots'))
    services.lifetime.add(
      effect(() => (work.value ? services.clock.after(SETTLE_MS, sync) : undefined)),
      chats.current.subscribe((id) => {
        const bot = roster.byId.peek().get(id ?? '')
        // Elsewhere, pinning the chat does this.
        if (bot?.details.chatByTitle) this.askHermesToTeach(bot).catch(logFailure('Could not teach the bots'))
      }),
      bots.deleted.on((id) => void this.note({ [id]: NO_SECTION }).catch(logFailure('Could not forget a bot'))),
    )
  }

  /** Switching Teamwork off also clears what another computer wrote, or a copy of a bot brought with it. */
  async set(change: Partial<Pick<Settings, 'on' | 'teach'>>): Promise<void> {
    await this.note(change.on === false ? unknownFor(this.bots.roster.bots.peek()) : {}, change)
    await this.sync()
  }

  readonly sync = freshRuns(() =>
    this.bots.services.windows.exclusively('teamwork', async () => {
      // Another window may just have done the work.
      await this.note({})
      const due = this.due.peek()
      const problems: string[] = []
      const done: Hashes = {}
      // Noted first, so that a write that is cut off is still made good, or undone.
      await this.note(unknownFor(due.map(({ bot }) => bot)))
      for (const { bot, section, hash } of due) {
        try {
          await writeSoulSection(this.bots.roster.connectionOf(bot), bot.profile, section)
          if (section) await this.askHermesToTeach(bot)
          done[bot.id] = hash
        } catch (error) {
          problems.push(`${bot.title}: ${messageOf(error)}`)
          logFailure(`Could not write the SOUL.md of ${bot.profile}`)(error)
        }
      }
      await this.note(done)
      this.problems.value = problems
    }),
  )

  private note(hashes: Hashes, change?: Partial<Settings>): Promise<unknown> {
    return this.settings.update((old) => {
      const written = Object.entries({ ...old.written, ...hashes }).filter(([, hash]) => hash !== NO_SECTION)
      return { ...old, ...change, written: Object.fromEntries(written) }
    })
  }

  /** Hermes teaches Bot Chats once any profile of the machine has Bot Mode's block, even an empty one. */
  private async askHermesToTeach(bot: Bot): Promise<void> {
    const { roster } = this.bots
    const profiles = roster.machine(bot.connectionId)?.profiles.peek() ?? []
    if (roster.connectionOf(bot).lacks('profiles') || profiles.some(({ meta }) => isRecord(meta['hermes-bots']))) return
    await roster.updateMeta(bot, () => ({ shared: {} }))
  }
}
