import type { Bot, BotId } from '../../bots/bot'
import type { Bots } from '../../bots/bots'
import { namesOf, readPicture } from '../../bots/profile/change-bot'
import type { BotDesign } from '../../bots/profile/create-bot'
import { profileNameFor } from '../../bots/profile-name'
import { readSetup, type Setup, type Switch } from '../../gateway/setup'
import { withSection } from '../../gateway/soul-section'
import { MAX_MEMBERS } from '../../rooms/definition'
import type { Room } from '../../rooms/room'
import type { Rooms } from '../../rooms/rooms'
import { mayBeUnsafe, scheduleOf } from '../../routines/routine'
import type { Routines } from '../../routines/routines'
import { wireForm } from '../../routines/schedule'
import { memberNamed, type Plan, workflowsOf } from '../workflows/workflow'
import { MAX_BOTS, TEAM_FORMAT, type Team, type TeamBot, type TeamRoom, type TeamRoutine } from './team'

type Design = BotDesign & Omit<TeamBot, 'id'>

const choices = (switches: Switch[]) =>
  switches.length > 0 ? Object.fromEntries(switches.map(({ name, enabled }) => [name, enabled])) : undefined

/** Everything that makes the bot what it is, and nothing that it has learnt. `base` is the profile that bots start from. */
export async function designOf(bots: Bots, bot: Bot, base?: Setup): Promise<Design> {
  const connection = bots.roster.connectionOf(bot)
  const [setup, picture] = await Promise.all([readSetup(connection, bot.profile), readPicture(bots, bot)])
  const { skills: usual } = base ?? (await readSetup(connection, 'default'))
  const { name, title } = namesOf(bot)
  // Hermes comes with dozens of skills, so those that are on as usual go unsaid.
  const skills = [
    ...usual.flatMap((skill) =>
      setup.skills.some((own) => own.name === skill.name) ? [] : { ...skill, enabled: false },
    ),
    ...setup.skills.filter((own) => !own.enabled || !usual.some((skill) => skill.name === own.name && skill.enabled)),
  ]
  return {
    name,
    title: title || undefined,
    description: setup.description || undefined,
    look: bot.look,
    pet: bot.meta.own.pet ?? undefined,
    // Teamwork's section tells of bots that may be no part of this team.
    soul: withSection(setup.soul, ''),
    toolsets: choices(setup.toolsets),
    skills: choices(skills),
    mcpServers: choices(setup.mcpServers),
    picture,
    model: setup.model.model ? setup.model : undefined,
  }
}

/** The bots, with their routines and every room that seats only them. `notes` say what had to be left out. */
export async function gatherTeam(
  { rooms, routines }: { rooms: Rooms; routines: Routines },
  name: string,
  members: readonly BotId[],
): Promise<{ team: Team; notes: string[] }> {
  const { bots } = rooms
  if (members.length > MAX_BOTS) throw new Error(`A file holds ${MAX_BOTS} bots at most.`)
  const notes: string[] = []
  const ids = new Map<string, string>()
  const nameIt = (key: string, wanted: string, asIs = false): void => {
    const taken = [...ids.values()]
    ids.set(key, asIs && !taken.includes(wanted) ? wanted : profileNameFor(wanted, taken))
  }
  const chosen = members.map((id) => {
    const bot = bots.roster.byId.peek().get(id)
    if (!bot) throw new Error(`${bots.roster.titleOf(id)} cannot be reached.`)
    nameIt(id, bot.profile === 'default' ? 'hermes' : bot.profile, true)
    return bot
  })
  const theirs = rooms.all.peek().filter(({ definition }) => {
    const { name, members: seats } = definition.peek()
    if (seats.length < 2 || !seats.every((id) => members.includes(id))) return false
    // A group can outgrow its room.
    if (seats.length > MAX_MEMBERS)
      notes.push(`The room ${name} is left out: a room seats ${MAX_MEMBERS} bots at most.`)
    return seats.length <= MAX_MEMBERS
  })
  for (const room of theirs) nameIt(room.id, room.definition.peek().name)

  // Before anything is awaited: a room may gain a member who is not in the file.
  const teamRooms = theirs.map((room) => describeRoom(room, ids, notes))

  const bases = new Map<string, Setup>()
  const described: TeamBot[] = []
  for (const bot of chosen) {
    const base = bases.get(bot.connectionId) ?? (await readSetup(bots.roster.connectionOf(bot), 'default'))
    bases.set(bot.connectionId, base)
    // A model needs its provider's key, which stays behind.
    const [{ model: _, ...design }, kept] = await Promise.all([
      designOf(bots, bot, base),
      describeRoutines(routines, bot, ids, notes),
    ])
    described.push({ id: ids.get(bot.id) ?? '', ...design, routines: kept })
  }
  return {
    team: {
      muster: 'team',
      format: TEAM_FORMAT,
      name,
      bots: described,
      rooms: teamRooms,
    },
    notes,
  }
}

/** The file's id for each bot and room in it. */
type Ids = ReadonlyMap<string, string>

async function describeRoutines(
  routines: Routines,
  bot: Bot,
  ids: Ids,
  notes: string[],
): Promise<TeamRoutine[] | undefined> {
  const kept: TeamRoutine[] = []
  for (const routine of await routines.list(bot.id)) {
    const { title, limit, continuity, room = '' } = routine
    if (routine.state === 'finished') continue
    const [schedule, prompt] = [scheduleOf(routine), await routines.wholePrompt(routine)]
    if (!schedule || !prompt || mayBeUnsafe(routine)) {
      notes.push(`The routine ${title} is left out: its task or schedule cannot be read whole. Edit and save it first.`)
      continue
    }
    const options = { limit: limit || undefined, continuity: continuity || undefined, room: ids.get(room) }
    kept.push({ title, schedule: wireForm(schedule), prompt, ...options })
  }
  return kept.length > 0 ? kept : undefined
}

function describeRoom(room: Room, ids: Ids, notes: string[]): TeamRoom {
  const { name, members, muted, lead, style, limits, purpose, notes: text, picture } = room.definition.peek()
  const idOf = (key = ''): string => ids.get(key) ?? ''
  const workflows: Plan[] = []
  for (const workflow of workflowsOf(room)) {
    if (workflow instanceof Error) {
      notes.push(`A workflow of ${name} is left out. ${workflow.message}`)
      continue
    }
    const stages = workflow.stages.map((stage) => ({
      ...stage,
      bots: stage.bots.map((bot) => idOf(memberNamed(members, bot))),
    }))
    if (stages.every((stage) => stage.bots.every(Boolean)))
      workflows.push({ name: workflow.name, task: workflow.task, stages })
    else notes.push(`The workflow ${workflow.name} is left out: one of its bots has left the room.`)
  }
  return {
    id: idOf(room.id),
    name,
    members: members.map(idOf),
    muted: muted.filter((id) => members.includes(id)).map(idOf),
    lead: lead && members.includes(lead) ? idOf(lead) : undefined,
    style,
    limits,
    purpose,
    notes: text,
    picture: picture || undefined,
    workflows,
  }
}
