import { fold, oneLine } from '../core/text'
import type { Bot, GroupRef } from './bot'
import type { Roster } from './roster'

export const MAX_GROUP_NAME = 64

/** The group of that name, however it is cased or spaced, or else a new one. A name used before gets a new id. */
export function groupNamed(roster: Roster, typed: string, newId: () => string): GroupRef {
  const name = oneLine(typed)
  if (!name) throw new Error('Give the group a name.')
  if (name.length > MAX_GROUP_NAME) throw new Error(`A group's name can have at most ${MAX_GROUP_NAME} characters.`)
  return roster.groups.peek().find((group) => fold(group.name) === fold(name)) ?? { id: newId(), name }
}

/** Bot Mode's own groups are left alone: it would run a room of its own for every name written there. */
export function moveToGroup(roster: Roster, bot: Bot, group: GroupRef | undefined): Promise<void> {
  return roster.updateMeta(bot, () => ({ own: { group: group ? { id: group.id, name: group.name } : null } }))
}
