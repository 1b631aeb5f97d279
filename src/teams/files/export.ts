import type { Bot, BotId } from '../../bots/bot'
import type { Bots } from '../../bots/bots'
import { namesOf, readPicture } from '../../bots/profile/change-bot'
import type { BotDesign } from '../../bots/profile/create-bot'
import { profileNameFor } from '../../bots/profile-name'
import { readSetup, type Setup, type Switch } from '../../gateway/setup'
import { withSection } from '../../gateway/soul-section'
import type { Room } from '../../rooms/room'
import type { Rooms } from '../../rooms/rooms'
import { mayBeUnsafe, scheduleOf } from '../../routines/routine'
import type { Routines } from '../../routines/routines'
import { wireForm } from '../../routines/schedule'
import { memberNamed, workflowsOf } from '../workflows/workflow'
import { TEAM_FORMAT, type Team, type TeamBot, type TeamRoom, type TeamRoutine } from './team'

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
  const notes: string[] = []
  const ids = new Map<string, string>()
  const nameIt = (key: string, wanted: string, asIs = false): void => {
    const taken = [...ids.values()]
    ids.set(key, asIs && !taken.includes(wanted) ? wanted : profileNameFor(wanted, taken))
  }
  const idOf = (key: string): string => ids.get(key) ?? ''
  const chosen = members.map((id) => {
    const bot = bots.roster.byId.peek().get(id)
    if (!bot) throw new Error(`${bots.roster.titleOf(id)} cannot be reached.`)
    nameIt(id, bot.profile === 'default' ? 'hermes' : bot.profile, true)
    return bot
  })
  const theirs = rooms.all.peek().filter(({ definition }) => {
    const seats = definition.peek().members
    return seats.length > 1 && seats.every((id) => members.includes(id))
  })
  for (const room of theirs) nameIt(room.id, room.definition.peek().name)

  const routinesOf = async (bot: Bot): Promise<TeamRoutine[] | undefined> => {
    const kept: TeamRoutine[] = []
    for (const routine of await routines.list(bot.id)) {
      const { title, limit, continuity, room = '' } = routine
      if (routine.state === 'finished') continue
      const [schedule, prompt] = [scheduleOf(routine), await routines.wholePrompt(routine)]
      if (schedule && prompt && !mayBeUnsafe(routine)) {
        const options = { limit: limit || undefined, continuity: continuity || undefined, room: ids.get(room) }
        kept.push({ title, schedule: wireForm(schedule), prompt, ...options })
      } else
        notes.push(
          `The routine ${title} is left out: its task or schedule cannot be read whole. Edit and save it first.`,
        )
    }
    return kept.length > 0 ? kept : undefined
  }

  const describe = (room: Room): TeamRoom => {
    const { name, members: seats, muted, lead, style, limits, purpose, notes: text, picture } = room.definition.peek()
    const workflows = workflowsOf(room).flatMap((workflow) => {
      if (workflow instanceof Error) notes.push(`A workflow of ${name} is left out. ${workflow.message}`)
      else {
        const seat = (bot: string): string => idOf(memberNamed(seats, bot) ?? '')
        const stages = workflow.stages.map((stage) => ({ ...stage, bots: stage.bots.map(seat) }))
        if (stages.every((stage) => stage.bots.every(Boolean)))
          return { name: workflow.name, task: workflow.task, stages }
        notes.push(`The workflow ${workflow.name} is left out: one of its bots has left the room.`)
      }
      return []
    })
    return {
      id: idOf(room.id),
      name,
      members: seats.map(idOf),
      muted: muted.filter((id) => seats.includes(id)).map(idOf),
      lead: lead && seats.includes(lead) ? idOf(lead) : undefined,
      style,
      limits,
      purpose,
      notes: text,
      picture: picture || undefined,
      workflows,
    }
  }

  const bases = new Map<string, Setup>()
  const described: TeamBot[] = []
  for (const bot of chosen) {
    const base = bases.get(bot.connectionId) ?? (await readSetup(bots.roster.connectionOf(bot), 'default'))
    bases.set(bot.connectionId, base)
    // A model needs its provider's key, which stays behind.
    const [{ model: _, ...design }, kept] = await Promise.all([designOf(bots, bot, base), routinesOf(bot)])
    described.push({ id: idOf(bot.id), ...design, routines: kept })
  }
  return { team: { muster: 'team', format: TEAM_FORMAT, name, bots: described, rooms: theirs.map(describe) }, notes }
}
