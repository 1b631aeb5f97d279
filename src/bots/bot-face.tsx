import { useComputed } from '@preact/signals'
import { Face } from '../avatars/face'
import { defaultLook } from '../avatars/look'
import { type BotId, splitBotId } from './bot'
import type { Bots } from './bots'

interface BotFaceProps {
  bots: Bots
  /** Give the component this as its key too, if it can change. */
  id: BotId
  size: number
  /** For a face beside an old message, which should not move when its bot works. */
  still?: boolean
}

/** A bot's face, wherever it appears. One that has been deleted keeps the face that its name gives. */
export function BotFace({ bots, id, size, still }: BotFaceProps) {
  const { profile } = splitBotId(id)
  const look = useComputed(() => bots.roster.byId.value.get(id)?.look).value ?? defaultLook(profile)
  const working = useComputed(() => !still && bots.activity.working.value.has(id)).value
  return <Face look={look} size={size} seed={profile} working={working} />
}
