import * as v from 'valibot'
import { hashOf } from '../../avatars/look'
import { toAvatar } from '../../avatars/picture'
import { botId } from '../../bots/bot'
import { problemsIn, writeBot } from '../../bots/profile/change-bot'
import { createBot } from '../../bots/profile/create-bot'
import { loadable, reworded, soulOf } from '../../bots/profile/persona'
import { profileNameFor, profileNameProblem } from '../../bots/profile-name'
import { messageOf } from '../../core/errors'
import { clip, listOf, oneLine } from '../../core/text'
import type { Connection } from '../../gateway/connection'
import { dropInherited, eraseMemory } from '../../gateway/profile-files'
import { readSetup, type Setup, SWITCHED, type Switched, unmet } from '../../gateway/setup'
import type { Room } from '../../rooms/room'
import type { Rooms } from '../../rooms/rooms'
import type { Routines } from '../../routines/routines'
import { parseSchedule, type Reading } from '../../routines/schedule'
import type { Format } from '../../storage/format'
import { Records } from '../../storage/records'
import { toStored } from '../workflows/workflow'
import type { Team, TeamBot, TeamRoom, TeamRoutine } from './team'

/** Each list is in the file's order. It is written ahead of every step, and deleted when all have succeeded. */
const ReceiptSchema = v.object({
  bots: v.array(
    v.object({
      profile: v.string(),
      /** `begun`: the profile may exist. `made`: it does, but some of its settings were not saved. */
      state: v.picklist(['new', 'begun', 'made', 'done']),
    }),
  ),
  /** The ids that they have, or will be given. */
  rooms: v.array(v.string()),
})
type Receipt = v.InferOutput<typeof ReceiptSchema>
type Progress = Receipt['bots'][number]
export const RECEIPT_FORMAT: Format<Receipt> = { name: 'team import', version: 1, schema: ReceiptSchema }

export interface ImportPlan extends Receipt {
  /** The profile that the bots start from. */
  base: Setup
  /** What will differ from the file. */
  notes: string[]
}

/** The switches in which the bot differs from `base`, of those that `base` has, or else of those that it lacks. */
const differing = (bot: TeamBot, base: Setup, part: Switched, installed: boolean): string[] =>
  unmet(base[part], bot[part] ?? {}).filter((name) => base[part].some((each) => each.name === name) === installed)

/** The switches that `base` can take and does not have already. */
export const switchesFor = (bot: TeamBot, base: Setup, part: Switched): Record<string, boolean> =>
  Object.fromEntries(differing(bot, base, part, true).map((name) => [name, bot[part]?.[name] === true]))

const naming = <T>(name: string, step: () => Promise<T>, advice = ''): Promise<T> =>
  step().catch((error: unknown) => {
    throw new Error(`${name}: ${messageOf(error)}${advice}`)
  })

/** Brings one team onto one machine. After a failure it can be run again, and then does only what is missing. */
export class TeamImport {
  private readonly records: Records<Receipt>
  private readonly key: string

  constructor(
    private readonly models: { rooms: Rooms; routines: Routines },
    readonly team: Team,
    private readonly connectionId: string,
  ) {
    this.records = new Records(models.rooms.bots.services.database, RECEIPT_FORMAT)
    // Only what tells one team from another, so that a file can be corrected between two attempts.
    const identity = [team.bots.map(({ id, soul }) => [id, soul]), team.rooms.map(({ id }) => id)]
    this.key = `${connectionId} ${team.name} ${hashOf(JSON.stringify(identity))}`
  }

  /** What `run` would do now. It changes nothing. */
  async plan(): Promise<ImportPlan> {
    const { team } = this
    const { services } = this.models.rooms.bots
    const base = await readSetup(this.connection, 'default')
    const [receipts, existing] = await Promise.all([this.records.all(), this.existing()])
    const taken = [...existing]
    const stored = receipts.get(this.key)
    const before = stored instanceof Error ? undefined : stored
    const notes = stored instanceof Error ? [`${stored.message} This import starts afresh.`] : []
    const bots: Progress[] = []
    const moved: string[] = []
    for (const [at, bot] of team.bots.entries()) {
      const earlier = before?.bots[at]
      if (earlier && existing.includes(earlier.profile) && (await this.isOurs(bot, earlier, before))) bots.push(earlier)
      else {
        const profile = profileNameProblem(bot.id, taken) ? profileNameFor(bot.id, taken) : bot.id
        if (taken.includes(bot.id)) moved.push(`@${profile}`)
        taken.push(profile)
        bots.push({ profile, state: 'new' })
      }
      notes.push(...this.shortfalls(bot, base))
      // It would stop the import halfway, at every attempt.
      if (bot.picture) await naming(`The picture of ${bot.name}`, async () => toAvatar(bot.picture as string))
    }
    if (moved.length > 0) notes.push(`No bot is overwritten, so this adds ${listOf(moved)}.`)
    const rooms = team.rooms.map((_, at) => {
      const id = before?.rooms[at]
      return id && !this.models.rooms.definitions.all.peek().get(id)?.deleted ? id : services.newId()
    })
    return { base, bots, rooms, notes }
  }

  /** Gives the team's rooms. At the first failure it rejects, and what was made stays. */
  run(report?: (doing: string) => void): Promise<Room[]> {
    const { rooms } = this.models
    return rooms.bots.services.windows.exclusively('team import', async () => {
      const { base, notes: _, ...receipt } = await this.plan()
      const save = (): Promise<void> => this.records.put(this.key, receipt)
      const attempt = <T>(name: string, step: () => Promise<T>): Promise<T> => {
        report?.(`${name}…`)
        return naming(name, step, '\nWhat was created stays. Run this again to add the rest.')
      }

      // Bots come first: one whose tools could not be switched off must not be set to work.
      for (const [at, bot] of this.team.bots.entries()) {
        await attempt(bot.name, () => this.makeBot(bot, receipt.bots[at] as Progress, receipt, base, save))
      }
      await save()
      await rooms.ready
      const made: Room[] = []
      for (const [at, room] of this.team.rooms.entries()) {
        const id = receipt.rooms[at] as string
        made.push(rooms.byId.peek().get(id) ?? (await attempt(room.name, () => this.makeRoom(room, id, receipt))))
      }
      for (const bot of this.team.bots.filter((each) => each.routines?.length)) {
        await attempt(`The routines of ${bot.name}`, () => this.makeRoutines(bot, receipt))
      }
      await this.records.delete(this.key)
      return made
    })
  }

  private get connection(): Connection {
    return this.models.rooms.bots.services.connections.get(this.connectionId)
  }

  private async existing(): Promise<string[]> {
    return (await this.connection.profiles.list()).map((profile) => profile.name)
  }

  /** Whether a profile that exists is the one that an earlier attempt made. Someone else may have taken the name since. */
  private async isOurs(bot: TeamBot, { profile, state }: Progress, receipt?: Receipt): Promise<boolean> {
    if (state === 'new' || state === 'done') return state === 'done'
    // Neither line ends nor invisible characters come back as they were written.
    const { soul } = await readSetup(this.connection, profile)
    return oneLine(soul).includes(oneLine(loadable(this.soulOf(bot, receipt))))
  }

  /** What the bot will lack here. */
  private shortfalls(bot: TeamBot, base: Setup): string[] {
    const lacking = SWITCHED.flatMap((part) => differing(bot, base, part, false))
    const notes = lacking.length > 0 ? [`${bot.name} will lack what is not installed here: ${listOf(lacking)}.`] : []
    for (const routine of bot.routines ?? []) {
      const reading = this.scheduleOf(routine)
      if (reading.kind === 'unclear') notes.push(`The routine ${routine.title} is left out. ${reading.reason}`)
    }
    return notes
  }

  private scheduleOf({ schedule }: TeamRoutine): Reading {
    return parseSchedule(schedule, new Date(this.connection.clock.now()))
  }

  private async makeBot(bot: TeamBot, entry: Progress, receipt: Receipt, base: Setup, save: () => Promise<void>) {
    if (entry.state === 'done') return
    const { bots } = this.models.rooms
    const address = { connectionId: this.connectionId, profile: entry.profile }
    const { name, title = '', look, pet } = bot
    const [toolsets, skills, mcpServers] = SWITCHED.map((part) => switchesFor(bot, base, part))
    const change = { look, pet, toolsets, skills, mcpServers, picture: bot.picture && (await toAvatar(bot.picture)) }
    let problems: string[]
    if (entry.state === 'new') {
      entry.state = 'begun'
      await save()
      const soul = this.soulOf(bot, receipt)
      const description = this.renamed(bot.description ?? '', receipt)
      try {
        problems = (await createBot(bots, { ...address, ...change, name, title, description, soul })).problems
      } catch (error) {
        // A bot that is given the name later is not ours, however alike. The next attempt would erase its memory.
        if (!(await this.existing()).includes(entry.profile)) entry.state = 'new'
        await save()
        throw error
      }
      // Any other problem means that it may still hold what it was cloned with.
      if (problems.every((problem) => problem.includes(' not saved: '))) entry.state = 'made'
    } else {
      if (entry.state === 'begun') {
        await dropInherited(this.connection, entry.profile, true)
        await eraseMemory(this.connection, entry.profile)
        entry.state = 'made'
      }
      problems = problemsIn(await writeBot(bots, address, { ...change, names: { name, title } }))
    }
    if (problems.length === 0) entry.state = 'done'
    await save()
    if (problems.length > 0) throw new Error(problems.join(' '))
  }

  private makeRoom({ workflows = [], ...room }: TeamRoom, id: string, receipt: Receipt): Promise<Room> {
    const { rooms } = this.models
    const seat = (bot: string): string => this.seatOf(bot, receipt)
    return rooms.create({
      ...room,
      id,
      members: room.members.map(seat),
      muted: (room.muted ?? []).map(seat),
      lead: room.lead && seat(room.lead),
      purpose: this.renamed(room.purpose ?? '', receipt),
      notes: this.renamed(room.notes ?? '', receipt),
      workflows: workflows.map((plan) => {
        const stages = plan.stages.map((stage) => ({
          ...stage,
          bots: stage.bots.map((bot) => this.profileOf(bot, receipt)),
          instruction: this.renamed(stage.instruction, receipt),
        }))
        const task = plan.task && this.renamed(plan.task, receipt)
        return toStored({ ...plan, id: rooms.bots.services.newId(), task, stages })
      }),
    })
  }

  /** Those that an earlier attempt made are known by their titles. */
  private async makeRoutines(bot: TeamBot, receipt: Receipt): Promise<void> {
    const { routines } = this.models
    const id = this.seatOf(bot.id, receipt)
    const had = (await routines.list(id)).map((routine) => routine.title)
    for (const routine of bot.routines ?? []) {
      const schedule = this.scheduleOf(routine)
      const found = had.indexOf(clip(oneLine(routine.title), 60))
      if (found >= 0) had.splice(found, 1)
      else if (schedule.kind !== 'unclear') {
        const room = receipt.rooms[this.team.rooms.findIndex((each) => each.id === routine.room)]
        const prompt = this.renamed(routine.prompt, receipt)
        await routines.create(id, { ...routine, prompt, schedule, room, paused: true })
      }
    }
  }

  private profileOf(id: string, receipt?: Receipt): string {
    return receipt?.bots[this.team.bots.findIndex((bot) => bot.id === id)]?.profile ?? id
  }

  private seatOf(id: string, receipt: Receipt): string {
    return botId(this.connectionId, this.profileOf(id, receipt))
  }

  private soulOf({ name, title = '', description = '', soul }: TeamBot, receipt?: Receipt): string {
    return this.renamed(soul?.trim() ? soul : soulOf(name, title, description), receipt)
  }

  /** A mention of a teammate must not reach the bot that had its name first. */
  private renamed(text: string, receipt?: Receipt): string {
    return reworded(
      text,
      this.team.bots.map(({ id }) => [`@${id}`, `@${this.profileOf(id, receipt)}`]),
    )
  }
}
