import { askForName } from '../../ui/name-dialog'
import type { MenuItem } from '../../ui/overlays'
import type { Bot, GroupRef } from '../bot'
import type { Bots } from '../bots'
import { groupNamed, moveToGroup } from '../groups'

export function botMenu(bots: Bots, bot: Bot): MenuItem[] {
  return [
    { label: 'Open chat', icon: 'comment', run: () => void bots.chats.open(bot) },
    {
      label: 'Move to group',
      icon: 'organization',
      disabled: bots.roster.connectionOf(bot).lacks('profiles'),
      items: groupChoices(bots, bot),
    },
    ...bots.extensions.peek().flatMap((extension) => extension.botMenu?.(bot) ?? []),
  ]
}

function groupChoices({ roster, services }: Bots, bot: Bot): MenuItem[] {
  const move = (group?: GroupRef): void =>
    void moveToGroup(roster, bot, group).catch(services.desktop.reportFailure(`${bot.title} was not moved`))
  const create = (): void =>
    askForName(services.overlays, {
      title: `New group for ${bot.title}`,
      label: 'Group name',
      action: 'Create',
      save: async (name) => moveToGroup(roster, bot, groupNamed(roster, name, services.newId)),
    })
  return [
    ...roster.groups
      .peek()
      .map((group) => ({ label: group.name, checked: group.id === bot.group?.id, run: () => move(group) })),
    ...(bot.group ? [{ label: 'No group', run: () => move() }] : []),
    { label: 'New group…', icon: 'add', run: create },
  ]
}
