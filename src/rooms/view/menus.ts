import type { BotId } from '../../bots/bot'
import { handleOf } from '../../bots/mentions'
import type { MenuItem } from '../../ui/overlays'
import { download } from '../../ui/transfer'
import { leadOf } from '../addressing'
import { toJson, toMarkdown } from '../export'
import type { Room } from '../room'
import { toggled } from '../settings'
import type { OpenRoom, RoomsUi } from './open-room'
import { askToDelete, showSettings } from './settings-dialog'

export function roomMenu(ui: RoomsUi, room: Room): MenuItem[] {
  const { desktop } = room.services
  const { name, pinned, group } = room.definition.peek()
  const item = (label: string, icon: string, run: () => Promise<unknown>, disabled?: string) => ({
    label,
    icon,
    disabled,
    run: () => void run().catch(desktop.reportFailure(`${label} failed`)),
  })
  const saveAs = (ending: string, write: typeof toJson) => async () =>
    download(`${name}.${ending}`, write(room, await room.log.readAll()))
  const { latest, asked } = room.log.state.peek()
  const markRead = async (): Promise<void> => {
    ui.marks.set(room, latest?.seq)
    if (asked) await room.dismiss()
  }
  return [
    ...(room.running.peek() ? [item('Stop', 'debug-stop', () => room.stop())] : []),
    ...(asked || ui.marks.isUnread(room) ? [item('Mark as read', 'check', markRead)] : []),
    item('New topic', 'clear-all', () => room.newTopic(), room.lacks('topic')),
    item(pinned ? 'Unpin' : 'Pin', 'pin', () => room.configure({ pinned: !pinned })),
    { label: 'Room settings…', icon: 'settings-gear', run: () => showSettings(ui, room) },
    ...ui.rooms.extensions.peek().flatMap((extension) => extension.roomMenu?.(room) ?? []),
    'separator',
    item('Export as Markdown', 'markdown', saveAs('md', toMarkdown)),
    item('Export as JSON', 'json', saveAs('json', toJson)),
    'separator',
    { ...item(group ? 'Delete history…' : 'Delete room…', 'trash', () => askToDelete(ui, room)), danger: true },
  ]
}

export function memberMenu(view: OpenRoom, id: BotId): MenuItem[] {
  const { room } = view
  const definition = room.definition.peek()
  const { working, waiting, troubles } = room.log.state.peek()
  const among = (list: { bot: BotId }[]): boolean => list.some(({ bot }) => bot === id)
  const bot = room.bots.roster.byId.peek().get(id)
  const mention = (): void => {
    const before = view.draft.current.peek().text.replace(/\S$/, '$& ')
    for (const seat of room.seated.peek()) if (seat.id === id) view.write({ text: `${before}@${handleOf(seat)} ` })
  }
  const items: (MenuItem | false | undefined)[] = [
    { label: 'Mention', icon: 'mention', run: mention },
    among(working) && {
      label: 'Steer',
      icon: 'compass',
      disabled: room.lacks('steer'),
      run: () => view.write({ steer: id }),
    },
    among([...working, ...waiting]) && {
      label: 'Stop',
      icon: 'debug-stop',
      disabled: room.lacks('stop-one'),
      run: () => view.attempt(room.stop(id)),
    },
    among(troubles) && { label: 'Retry', icon: 'refresh', run: () => view.attempt(room.retry(id)) },
    {
      label: definition.muted.includes(id) ? 'Unmute' : 'Mute',
      icon: 'mute',
      disabled: room.lacks('mute'),
      run: () => view.attempt(room.configure({ muted: toggled(definition.muted, id) })),
    },
    definition.style === 'lead' && {
      label: 'Lead',
      checked: leadOf(definition) === id,
      run: () => view.attempt(room.configure({ lead: id })),
    },
    bot && { label: 'Open Bot Chat', icon: 'comment', run: () => void room.bots.chats.open(bot) },
  ]
  return items.filter((item) => !!item)
}
