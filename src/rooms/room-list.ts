import { type BotId, splitBotId } from '../bots/bot'
import { inOrder } from '../bots/order'
import type { Group, Roster } from '../bots/roster'
import { blankDefinition, type Definition } from './definition'

/** Every room as it stands now: one for each group, and those made by hand. Deleted bots have lost their seats. */
export function listRooms(definitions: ReadonlyMap<string, Definition>, roster: Roster): Definition[] {
  const live = [...definitions.values()].filter((definition) => !definition.deleted)
  const ofGroups = roster.groups.value.map((group) =>
    following(group, live.find((room) => room.group === group.id) ?? blankDefinition(unusedId(group.id, definitions))),
  )
  // A machine whose list is not known may still have the bot.
  const exists = (id: BotId): boolean =>
    roster.byId.value.has(id) || roster.machine(splitBotId(id).connectionId)?.profiles.value === undefined
  const others = live
    .filter((room) => !ofGroups.some(({ id }) => id === room.id))
    // The room of a group that has gone keeps its history, with nobody in it.
    .map((room) =>
      room.hosted ? room : { ...room, group: undefined, members: room.group ? [] : room.members.filter(exists) },
    )
  return [...ofGroups, ...others]
}

function following(group: Group, room: Definition): Definition {
  const ids = inOrder(group.bots, true).map((bot) => bot.id)
  const members = [...new Set([...room.members.filter((id) => ids.includes(id)), ...ids])]
  return { ...room, group: group.id, name: group.name, members }
}

/** Derived from the group's, so that two machines that open the room at once open the same one. */
function unusedId(groupId: string, definitions: ReadonlyMap<string, Definition>): string {
  const base = groupId
    .toLowerCase()
    .replace(/[^a-z0-9]/g, '')
    .slice(0, 24)
  let id = base
  for (let count = 2; definitions.has(id); count++) id = `${base}x${count}`
  return id
}
