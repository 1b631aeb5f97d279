import type { FunctionComponent } from 'preact'
import type { BotId } from '../bots/bot'
import type { MenuItem } from '../ui/overlays'
import type { Definition } from './definition'
import type { Room } from './room'

/** What other features add to a room's view, which knows none of them. */
export interface RoomExtension {
  roomMenu?(room: Room): MenuItem[]
  /** Between the room's header and its log. */
  AboveLog?: FunctionComponent<{ room: Room }>
  /** In the New room dialog. What it gives to `onChange` is passed to `Rooms.create`. */
  NewRoomOption?: FunctionComponent<{ members: BotId[]; onChange(settings: Partial<Definition>): void }>
}

/** What a room may be unable to do. `Room.lacks` gives the reason. */
export type RoomFeature =
  'members' | 'mute' | 'styles' | 'limits' | 'steer' | 'stop-one' | 'files' | 'topic' | 'workflows'
