import { BotFace } from '../../bots/bot-face'
import type { Bots } from '../../bots/bots'
import type { Definition } from '../definition'

/** The room's own picture, or else its first members' faces. A picture from another machine is never fetched. */
export function RoomPicture({ bots, room }: { bots: Bots; room: Pick<Definition, 'picture' | 'members'> }) {
  const { picture, members } = room
  const faces = members.slice(0, 2).map((id) => <BotFace key={id} bots={bots} id={id} size={20} still />)
  return (
    <span class="mu-room-picture" aria-hidden="true" data-faces={picture ? undefined : ''}>
      {picture?.startsWith('data:image/') ? <img alt="" src={picture} /> : picture || faces}
    </span>
  )
}
