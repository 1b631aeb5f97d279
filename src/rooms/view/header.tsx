import { useComputed } from '@preact/signals'
import type { BotId } from '../../bots/bot'
import { BotFace } from '../../bots/bot-face'
import { plural } from '../../core/text'
import { IconButton } from '../../ui/button'
import { shortNumber } from '../../ui/number'
import { memberState } from '../member-state'
import type { Room } from '../room'
import { openFind } from './find-bar'
import { memberMenu, roomMenu } from './menus'
import type { OpenRoom } from './open-room'
import { RoomPicture } from './room-picture'
import { showSettings } from './settings-dialog'

export function Header({ view }: { view: OpenRoom }) {
  const { room, ui } = view
  const definition = room.definition.value
  const { name, purpose, members } = definition
  return (
    <div class="mu-room-head">
      <div class="mu-row">
        <RoomPicture bots={room.bots} room={definition} />
        <div class="mu-grow">
          <h2 class="mu-clip">{name}</h2>
          <div class="mu-clip mu-muted" title={purpose}>
            {purpose || plural(members.length, 'member')}
          </div>
        </div>
        <Total room={room} />
        <IconButton icon="search" label="Find" onClick={() => openFind(view)} />
        <IconButton icon="settings-gear" label="Room settings" onClick={() => showSettings(ui, room)} />
        <IconButton
          icon="ellipsis"
          label="Room menu"
          aria-haspopup="menu"
          onClick={(event) => room.services.overlays.menu(event.currentTarget, roomMenu(ui, room))}
        />
      </div>
      <ul class="mu-room-members" aria-label="Members">
        {members.map((id) => (
          <Member key={id} view={view} id={id} />
        ))}
      </ul>
    </div>
  )
}

function Total({ room }: { room: Room }) {
  const { tokens, uncounted } = room.log.state.value
  if (!tokens) return null
  const unknown = uncounted > 0 ? `, and ${plural(uncounted, 'turn')} of unknown use` : ''
  return (
    <span class="mu-room-total mu-muted" title={`${plural(tokens, 'token')} in this room, passes included${unknown}`}>
      {`${shortNumber(tokens)}${unknown && '+'} tokens`}
    </span>
  )
}

function Member({ view, id }: { view: OpenRoom; id: BotId }) {
  const { room } = view
  const state = useComputed(() => memberState(room, id)).value
  return (
    <li>
      <button
        type="button"
        class="mu-row"
        aria-haspopup="menu"
        data-member={id}
        data-state={state}
        onClick={(event) => room.services.overlays.menu(event.currentTarget, memberMenu(view, id))}
      >
        <BotFace bots={room.bots} id={id} size={18} />
        <bdi class="mu-clip">{room.bots.roster.titleOf(id)}</bdi> {state && <i class="mu-clip">{state}</i>}
      </button>
    </li>
  )
}
