import { useComputed, useSignal } from '@preact/signals'
import type { PaneExtension } from '../../bots/bots'
import { plainPreview } from '../../bots/preview'
import type { Group } from '../../bots/roster'
import { fold, plural } from '../../core/text'
import { Badge } from '../../ui/badge'
import { Button, IconButton } from '../../ui/button'
import { Icon } from '../../ui/icon'
import { Age } from '../../ui/time'
import type { Room } from '../room'
import { namesOf } from '../wording'
import { roomMenu } from './menus'
import { showNewRoom } from './new-room-dialog'
import type { RoomsUi } from './open-room'
import { RoomPicture } from './room-picture'
import './pane.css'

/** The list is above the bots, and must not push them out of sight. */
const FIRST_ROOMS = 6

/** What rooms add to the Bots pane. */
export function paneExtension(ui: RoomsUi): PaneExtension {
  const disabled = ui.rooms.bots.services.desktop.lacksRooms
  const icon = 'comment-discussion'
  return {
    paneMenu: () => [{ label: 'New room…', icon, disabled, run: () => showNewRoom(ui) }],
    botMenu: ({ id }) => [{ label: 'New room with…', icon, disabled, run: () => showNewRoom(ui, [id]) }],
    groupMenu({ id }) {
      const room = ui.rooms.ofGroup(id)
      if (!room) return []
      return [
        { label: 'Open chat', icon, disabled, run: () => ui.open(room) },
        { label: 'Room', icon: 'settings-gear', disabled, items: roomMenu(ui, room) },
      ]
    },
    GroupActions: ({ group }) => <OpenChat ui={ui} group={group} />,
    Section: ({ search }) => <RoomList ui={ui} search={search} />,
  }
}

function OpenChat({ ui, group }: { ui: RoomsUi; group: Group }) {
  const room = ui.rooms.ofGroup(group.id)
  if (!room) return null
  const lacking = room.services.desktop.lacksRooms
  return (
    <>
      <Marks key={room} ui={ui} room={room} />
      <Button kind="quiet" class="mu-room-open" title={lacking} disabled={!!lacking} onClick={() => ui.open(room)}>
        Open chat
      </Button>
    </>
  )
}

function Marks({ ui, room }: { ui: RoomsUi; room: Room }) {
  if (useComputed(() => ui.inbox.waitsIn(room.id)).value) return <Badge tone="warning">needs you</Badge>
  return ui.marks.isUnread(room) ? <span class="mu-room-unread" role="img" aria-label="Unread" /> : null
}

function RoomList({ ui, search }: { ui: RoomsUi; search: string }) {
  const { all, bots } = ui.rooms
  const expanded = useSignal(false)
  const lacking = bots.services.desktop.lacksRooms
  const recency = ({ log, definition }: Room): number => log.state.value.latest?.at ?? definition.value.updatedAt
  const rank = (room: Room): number => Number(!room.definition.value.pinned)
  // A group's room is reached from its header until it has been used.
  const listed = all.value
    .filter((room) => {
      const { name, purpose, updatedAt } = room.definition.value
      return search ? fold(`${name} ${purpose}`).includes(search) : updatedAt > 0
    })
    .sort((a, b) => rank(a) - rank(b) || recency(b) - recency(a))
  const left = search || expanded.value ? 0 : listed.length - FIRST_ROOMS
  if (listed.length === 0 && (search || bots.roster.bots.value.length < 2)) return null
  return (
    <section class="mu-room-list" aria-label="Rooms">
      <div class="mu-row">
        <h3 class="mu-label mu-grow">Rooms</h3>
        <IconButton
          icon="add"
          label="New room"
          title={lacking ?? 'New room'}
          disabled={!!lacking}
          onClick={() => showNewRoom(ui)}
        />
      </div>
      {listed.length === 0 && <p class="mu-muted">{lacking ?? 'Seat a few bots in a room, and they work together.'}</p>}
      <ul>
        {(left > 0 ? listed.slice(0, FIRST_ROOMS) : listed).map((room) => (
          <RoomRow key={room.id} ui={ui} room={room} />
        ))}
      </ul>
      {!search && listed.length > FIRST_ROOMS && (
        <Button kind="quiet" onClick={() => (expanded.value = !expanded.value)}>
          {left > 0 ? plural(left, 'more room') : 'Fewer rooms'}
        </Button>
      )}
    </section>
  )
}

function RoomRow({ ui, room }: { ui: RoomsUi; room: Room }) {
  const definition = room.definition.value
  const { latest, working } = room.log.state.value
  const busy = working.map(({ bot }) => bot)
  const said = latest && `${latest.bot ? room.bots.roster.titleOf(latest.bot) : 'You'}: ${plainPreview(latest.text)}`
  const activity = busy.length > 0 && `${namesOf(room, busy)} ${busy.length > 1 ? 'are' : 'is'} working…`
  return (
    <li data-context-menu-skip>
      <button
        type="button"
        class="mu-room-row mu-row"
        aria-current={ui.inFront(room)}
        onClick={() => ui.open(room)}
        onContextMenu={(event) => room.services.overlays.menu(event, roomMenu(ui, room))}
      >
        <RoomPicture bots={room.bots} room={definition} />
        <span class="mu-grow">
          <span class="mu-row">
            <b class="mu-clip mu-grow">{definition.name}</b>
            {definition.pinned && <Icon name="pinned" />}
            {latest && <Age at={latest.at} />}
          </span>
          <span class="mu-row">
            <span class="mu-clip mu-grow">
              {room.log.problem.value ?? (activity || said || definition.purpose || namesOf(room, definition.members))}
            </span>
            <Marks ui={ui} room={room} />
          </span>
        </span>
      </button>
    </li>
  )
}
