import { messageOf } from '../core/errors'
import { fold, listOf, oneLine } from '../core/text'
import type { Bot, GroupRef } from './bot'
import type { Group, Roster } from './roster'

const MAX_GROUP_NAME = 64

/** The group of that name, however it is cased or spaced, or else a new one. A name used before gets a new id. */
export function groupNamed(roster: Roster, typed: string, newId: () => string): GroupRef {
  const name = oneLine(typed)
  if (!name) throw new Error('Give the group a name.')
  if (name.length > MAX_GROUP_NAME) throw new Error(`A group's name can have at most ${MAX_GROUP_NAME} characters.`)
  return roster.groups.peek().find((group) => fold(group.name) === fold(name)) ?? { id: newId(), name }
}

/** Bot Mode's own groups are left alone: it would run a room of its own for every name written there. */
export function moveToGroup(roster: Roster, bot: Bot, group: GroupRef | undefined): Promise<void> {
  return roster.rearrange(bot, () => ({ own: { group: group ? { id: group.id, name: group.name } : null } }))
}

/** The group keeps its id, and so its room. */
export async function renameGroup(roster: Roster, group: Group, typed: string): Promise<void> {
  const named = groupNamed(roster, typed, () => group.id)
  if (named.id !== group.id) throw new Error(`There is already a group named ${named.name}.`)
  await moveAll(roster, group, { id: group.id, name: oneLine(typed) })
}

/** The group goes with its last member. No bot is deleted. */
export function dissolveGroup(roster: Roster, group: Group): Promise<void> {
  return moveAll(roster, group, undefined)
}

async function moveAll(roster: Roster, { id }: Group, to: GroupRef | undefined): Promise<void> {
  const members = roster.bots.peek().filter((bot) => bot.group?.id === id)
  const failed: string[] = []
  let reason = ''
  const move = (bot: Bot): Promise<void> =>
    moveToGroup(roster, bot, to).catch((error: unknown) => {
      failed.push(bot.title)
      reason = messageOf(error)
    })
  await Promise.all(members.map(move))
  if (failed.length) throw new Error(`Not saved for ${listOf(failed)}: ${reason}`)
}
