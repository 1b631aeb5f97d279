import type { Bot } from './bot'
import { handleOf } from './mention-names'
import type { Roster } from './roster'

/** The digits of a place are the printable ASCII characters. None ends in the lowest, so there is always room before. */
const LOWEST = 33
const BEYOND = 127
/** Every roster read carries the lineup. */
const MAX_LINEUP = 200

/** Until it is moved, a bot's place follows from the lineup, or else its name. So a move writes only the bot moved. */
function placeOf({ meta, rank, profile, machine, connectionId }: Bot): string {
  const byName = profile === 'default' ? '1' : `2${profile.replace(/\d+/g, (number) => number.padStart(4, '0'))}`
  return meta.own.order ?? `${rank === undefined ? byName : `0${1000 + rank}`}#${machine ? connectionId : ''}`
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

/** Being made counts too, or a new bot would start out of sight at the end of a long list. */
export const activeAt = ({ chat, meta }: Bot): number => (chat?.preview ? chat.at : (meta.shared.created ?? 0))

/** Pinned bots come first in either order. */
export function inOrder(bots: readonly Bot[], byHand: boolean, timeOf = activeAt): Bot[] {
  return bots
    .map((bot) => ({
      bot,
      pin: Number(bot.meta.shared.pinned ?? 0),
      at: byHand ? 0 : timeOf(bot),
      place: placeOf(bot),
    }))
    .sort((a, b) => b.pin - a.pin || b.at - a.at || Number(a.place > b.place) - Number(a.place < b.place))
    .map(({ bot }) => bot)
}

/** Makes the order by hand start from `shown`, the order by recent activity, in one write. */
export async function keepLineup(roster: Roster, connectionId: string, shown: readonly Bot[]): Promise<void> {
  const lineup = shown.filter(activeAt).slice(0, MAX_LINEUP).map(handleOf)
  if (lineup.length) await roster.updateMeta({ connectionId, profile: 'default' }, () => ({ own: { lineup } }))
}

/** Puts a bot next to another, which means into its group, and among the pinned if that one is. */
export function moveBeside(roster: Roster, bot: Bot, target: Bot, after: boolean): Promise<void> {
  const own = placeOf(roster.byId.peek().get(target.id) ?? target)
  const places = roster.bots.peek().map(placeOf).sort()
  const [low, high] = after ? [own, places.find((it) => it > own)] : [places.findLast((it) => it < own), own]
  const pinned = Boolean(target.meta.shared.pinned)
  return roster.rearrange(bot, ({ shared }) => ({
    own: { order: placeBetween(low, high), ...(bot.group?.id !== target.group?.id && { group: target.group ?? null }) },
    ...(Boolean(shared.pinned) !== pinned && { shared: { pinned } }),
  }))
}
