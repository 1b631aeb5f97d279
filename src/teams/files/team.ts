import * as v from 'valibot'
import { MAX_MEMBERS, MAX_ROOM_NAME } from '../../rooms/definition'
import { StyleSchema } from '../../rooms/engine/entries'
import { MAX_PROMPT } from '../../routines/draft'
import { parseSchedule } from '../../routines/schedule'
import { checked, filled, Id, list, prose, text } from '../checks'
import { MAX_WORKFLOWS, PlanSchema } from '../workflows/workflow'

export const TEAM_FORMAT = 1
export const MAX_BOTS = 100
const IMAGE = 'data:image/(png|jpeg|webp|gif);base64,[\\w+/=]+'
const Whole = v.pipe(v.number(), v.safeInteger('must be a whole number'), v.minValue(1))
const Ids = (min: number) => list(Id, min, MAX_MEMBERS)
/** The names reach a command line. */
const Switches = v.optional(
  v.pipe(v.record(v.pipe(text(200), v.regex(/^[^\s-].*$/, 'is not a name')), v.boolean()), v.maxEntries(2000)),
)

/** What a template and a team file both say of a bot. */
export const DESIGN = {
  name: filled(text(200)),
  title: v.optional(text(200)),
  description: v.optional(prose(10_000)),
  look: v.optional(v.strictObject({ shape: text(100), color: text(100) })),
  pet: v.optional(text(100)),
  soul: v.optional(prose(200_000)),
  toolsets: Switches,
  skills: Switches,
  mcpServers: Switches,
  picture: v.optional(v.pipe(text(3_000_000), v.regex(new RegExp(`^${IMAGE}$`), 'must be a picture as a data URL'))),
}

const RoutineSchema = v.strictObject({
  title: filled(text(200)),
  // A date is not judged here: one that has passed is left out on import, with a note.
  schedule: v.pipe(
    text(2000),
    v.check(
      (when) => /^\d{4}-/.test(when) || parseSchedule(when, new Date()).kind !== 'unclear',
      'is not a schedule that Muster can read',
    ),
  ),
  prompt: filled(prose(MAX_PROMPT)),
  limit: v.optional(Whole),
  continuity: v.optional(v.boolean()),
  /** The id of the room that it reports into. */
  room: v.optional(Id),
})
export type TeamRoutine = v.InferOutput<typeof RoutineSchema>

const BotSchema = v.strictObject({
  id: Id,
  ...DESIGN,
  routines: v.optional(list(RoutineSchema, 0, 50)),
})
export type TeamBot = v.InferOutput<typeof BotSchema>

const RoomSchema = v.strictObject({
  id: Id,
  name: filled(text(MAX_ROOM_NAME)),
  members: Ids(2),
  muted: v.optional(Ids(0)),
  lead: v.optional(Id),
  style: v.optional(StyleSchema),
  limits: v.optional(v.strictObject({ rounds: Whole, messages: Whole, tokens: v.optional(Whole) })),
  purpose: v.optional(prose(20_000)),
  notes: v.optional(prose(20_000)),
  picture: v.optional(
    v.pipe(text(20_000), v.regex(new RegExp(`^(${IMAGE}|[^:/]{1,32})$`), 'must be an emoji or a data URL')),
  ),
  workflows: v.optional(list(PlanSchema, 0, MAX_WORKFLOWS)),
})
export type TeamRoom = v.InferOutput<typeof RoomSchema>

const TeamSchema = v.strictObject({
  muster: v.literal('team'),
  format: v.literal(TEAM_FORMAT),
  name: filled(text(200)),
  description: v.optional(prose(2000)),
  bots: list(BotSchema, 1, MAX_BOTS),
  rooms: v.optional(list(RoomSchema, 0, 50), []),
})
/** Ids mean something only within the file. A bot's is also the profile name that it would like. */
export type Team = v.InferOutput<typeof TeamSchema>

/** Throws the first fault, with its place. */
export function checkTeam(data: unknown): Team {
  const team = checked(TeamSchema, data)
  const [bots, rooms] = [team.bots.map((bot) => bot.id), team.rooms.map((room) => room.id)]
  once('The list of bots', bots)
  once('The list of rooms', rooms)
  for (const { name, routines = [] } of team.bots) {
    among(
      `A routine of ${name}`,
      routines.flatMap((routine) => routine.room ?? []),
      rooms,
      'a room in this file',
    )
  }
  for (const { name, members, muted = [], lead, workflows = [] } of team.rooms) {
    const where = `The room ${name}`
    once(where, members)
    among(where, members, bots, 'a bot in this file')
    among(where, muted.concat(lead ?? []), members, 'a member')
    for (const stage of workflows.flatMap((workflow) => workflow.stages)) {
      among(`The stage ${stage.name}`, stage.bots, members, `a member of ${name}`)
    }
  }
  return team
}

function once(where: string, ids: string[]): void {
  const twice = ids.find((id, at) => ids.indexOf(id) < at)
  if (twice !== undefined) throw new Error(`${where} has “${twice}” twice.`)
}

function among(where: string, ids: string[], known: string[], what: string): void {
  const unknown = ids.find((id) => !known.includes(id))
  if (unknown !== undefined) throw new Error(`${where} names “${unknown}”, which is not ${what}.`)
}
