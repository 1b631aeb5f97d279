import { plural } from '../../core/text'
import { askForName } from '../../ui/name-dialog'
import type { MenuItem } from '../../ui/overlays'
import type { Bot, GroupRef } from '../bot'
import type { Bots } from '../bots'
import { dissolveGroup, groupNamed, moveToGroup, renameGroup } from '../groups'
import type { Group } from '../roster'
import type { Filter, PaneModel } from './pane-model'
import { showSessions, startFresh } from './sessions'

/** Puts a line between those parts that have entries. */
const joined = (...parts: MenuItem[][]): MenuItem[] =>
  parts
    .filter((part) => part.length > 0)
    .flatMap((part, index): MenuItem[] => (index && part[0] !== 'separator' ? ['separator', ...part] : part))

const isDanger = (item: MenuItem): boolean => item !== 'separator' && item.danger === true

export function botMenu(pane: PaneModel, bot: Bot): MenuItem[] {
  const { bots } = pane
  const { roster, chats, marks, services } = bots
  const disabled = roster.connectionOf(bot).lacks('profiles')
  const { pinned, hidden } = bot.meta.shared
  const added = bots.extensions.peek().flatMap((extension) => extension.botMenu?.(bot) ?? [])
  const unread = marks.isUnread(bot.id)
  const set = (shared: { pinned: boolean } | { hidden: boolean }) => () =>
    void roster.rearrange(bot, () => ({ shared })).catch(services.desktop.reportFailure(`${bot.title} was not changed`))
  const step = (label: string, icon: string, by: 1 | -1): MenuItem[] =>
    pane.neighbour(bot.id, by) && !disabled ? [{ label, icon, run: () => pane.step(bot.id, by) }] : []
  const askToStartFresh = async (): Promise<void> => {
    const body =
      'Its chat begins again, empty. Its memory and routines stay, and you can read the old chat in Sessions.'
    const question = { title: `Start fresh with ${bot.title}?`, body, action: 'Start fresh' }
    if (await services.overlays.confirm(question)) startFresh(bots, bot)
  }
  return joined(
    [
      { label: 'Open chat', icon: 'comment', run: () => void chats.open(bot) },
      { label: 'New chat', icon: 'add', run: () => void chats.newChat(bot) },
      { label: 'Sessions…', icon: 'history', run: () => showSessions(bots, bot) },
      { label: 'Start fresh…', icon: 'refresh', run: () => void askToStartFresh() },
      {
        label: unread ? 'Mark as read' : 'Mark as unread',
        icon: 'mail',
        run: () => marks.setUnread([bot.id], !unread),
      },
    ],
    [
      { label: pinned ? 'Unpin' : 'Pin', icon: 'pin', disabled, run: set({ pinned: !pinned }) },
      {
        label: hidden ? 'Unhide' : 'Hide',
        icon: hidden ? 'eye' : 'eye-closed',
        disabled,
        run: set({ hidden: !hidden }),
      },
      ...step('Move up', 'arrow-up', -1),
      ...step('Move down', 'arrow-down', 1),
      { label: 'Move to group', icon: 'organization', disabled, items: groupChoices(bots, bot) },
    ],
    added.filter((item) => !isDanger(item)),
    added.filter(isDanger),
  )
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

export function groupMenu(pane: PaneModel, group: Group): MenuItem[] {
  const { roster, services, extensions } = pane.bots
  const folded = pane.isFolded(group)
  const rename = (): void =>
    askForName(services.overlays, {
      title: 'Rename group',
      label: 'Group name',
      initial: group.name,
      action: 'Rename',
      save: (name) => renameGroup(roster, group, name),
    })
  const dissolve = async (): Promise<void> => {
    const body = `The group goes, and its ${plural(group.bots.length, 'bot')} will be in none. No bot is deleted.`
    if (await services.overlays.confirm({ title: `Ungroup ${group.name}?`, body, action: 'Ungroup' })) {
      await dissolveGroup(roster, group).catch(services.desktop.reportFailure(`${group.name} is still there`))
    }
  }
  return joined(
    extensions.peek().flatMap((extension) => extension.groupMenu?.(group) ?? []),
    [
      {
        label: folded ? 'Unfold' : 'Fold',
        icon: folded ? 'unfold' : 'fold',
        run: () => pane.setFolded(group, !folded),
      },
      { label: 'Rename group…', icon: 'edit', run: rename },
      { label: 'Ungroup…', icon: 'close', run: () => void dissolve() },
    ],
  )
}

export function paneMenu(pane: PaneModel): MenuItem[] {
  const { roster, marks, extensions } = pane.bots
  const machines = roster.machines.peek().map(({ connection }) => ({
    label: `On ${connection.transport.label}`,
    keeps: (bot: Bot) => bot.connectionId === connection.id,
  }))
  const show = (filter?: Filter): MenuItem => ({
    label: filter?.label ?? 'Everything',
    checked: pane.filter.peek()?.label === filter?.label,
    run: () => {
      pane.filter.value = filter
    },
  })
  const order = (label: string, byHand: boolean): MenuItem => ({
    label,
    checked: pane.byHand.peek() === byHand,
    run: () => void pane.choose(() => ({ byHand })),
  })
  const filters = [undefined, ...Object.values(pane.filters), ...(machines.length > 1 ? machines : [])]
  const readAll = (): void => marks.setUnread([...roster.byId.peek().keys()], false)
  return joined(
    [
      { label: 'Show', icon: 'filter', items: filters.map(show) },
      { label: 'Order', icon: 'list-ordered', items: [order('By recent activity', false), order('By hand', true)] },
      { label: 'Mark all as read', icon: 'check-all', run: readAll },
      { label: 'Refresh', icon: 'refresh', run: () => void roster.refresh() },
    ],
    extensions.peek().flatMap((extension) => extension.paneMenu?.() ?? []),
  )
}
