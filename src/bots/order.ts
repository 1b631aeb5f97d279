import type { Bot } from './bot'
import type { Roster } from './roster'

/** The digits of a place are the printable ASCII characters. None ends in the lowest, so there is always room before. */
const LOWEST = 33
const BEYOND = 127

/** Until it is moved, a bot's place follows from its name. So one move writes one profile, however many there are. */
function placeOf({ meta, profile, connectionId }: Bot): string {
  return meta.own.order ?? `${profile === 'default' ? '1' : `2${profile}`}#${connectionId}`
}

/** A place that sorts after `low` and before `high`. */
export function placeBetween(low = '', high = ''): string {
  let place = ''
  for (let at = 0, bounded = true; ; at++) {
    const under = low.charCodeAt(at) || LOWEST
    const over: number = (bounded && high.charCodeAt(at)) || BEYOND
    if (over - under > 1) return place + String.fromCharCode((under + over) >> 1)
    place += String.fromCharCode(under)
    bounded &&= under === over
  }
}

const wroteAt = ({ chat }: Bot): number => (chat?.preview ? chat.at : 0)

/** Pinned bots come first in either order. */
export function inOrder(bots: readonly Bot[], byHand: boolean): Bot[] {
  return bots
    .map((bot) => ({
      bot,
      pin: Number(bot.meta.shared.pinned ?? 0),
      at: byHand ? 0 : wroteAt(bot),
      place: placeOf(bot),
    }))
    .sort((a, b) => b.pin - a.pin || b.at - a.at || Number(a.place > b.place) - Number(a.place < b.place))
    .map(({ bot }) => bot)
}

/** Puts a bot next to another, which means into its group, and among the pinned if that one is. */
export function moveBeside(roster: Roster, bot: Bot, target: Bot, after: boolean): Promise<void> {
  const own = placeOf(target)
  const places = roster.bots.peek().map(placeOf).sort()
  const [low, high] = after ? [own, places.find((it) => it > own)] : [places.findLast((it) => it < own), own]
  const pinned = Boolean(target.meta.shared.pinned)
  return roster.updateMeta(bot, ({ shared }) => ({
    own: { order: placeBetween(low, high), ...(bot.group?.id !== target.group?.id && { group: target.group ?? null }) },
    ...(Boolean(shared.pinned) !== pinned && { shared: { pinned } }),
  }))
}
