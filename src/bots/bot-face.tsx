import { Face } from '../avatars/face'
import { type BotId, splitBotId } from './bot'
import type { Bots } from './bots'
import { facesOf } from './faces/faces'

interface BotFaceProps {
  bots: Bots
  id: BotId
  size: number
  /** For a face beside an old message, which should not move when its bot works. */
  still?: boolean
}

/** Below this, a pet could not be made out. */
const PET_FROM_SIZE = 20

/** A bot's face, wherever it appears. One that has been deleted keeps the face that its name gives. */
export function BotFace({ bots, id, size, still }: BotFaceProps) {
  const { appearance, working, watch } = facesOf(bots).of(id)
  const { pet, ...shown } = appearance.value
  return (
    <Face
      {...shown}
      pet={still || size < PET_FROM_SIZE ? undefined : pet}
      size={size}
      seed={splitBotId(id).profile}
      working={!still && working.value}
      watch={watch}
    />
  )
}
