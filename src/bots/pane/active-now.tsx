import { Button } from '../../ui/button'
import { BotFace } from '../bot-face'
import type { PaneModel } from './pane-model'

const CHIPS = 8

/** In the roster's own order, so that a chip stays where it is while others come and go. */
export function ActiveNow({ pane }: { pane: PaneModel }) {
  const { bots } = pane
  const active = pane.active.value
  const shown = bots.roster.bots.value.filter((bot) => active.has(bot.id) && !bot.meta.shared.hidden)
  if (shown.length === 0) return null
  return (
    <section class="mu-active" aria-label="Active now">
      <h3 class="mu-label">Active now</h3>
      {shown.slice(0, CHIPS).map((bot) => (
        <Button key={bot.id} onClick={() => void bots.chats.open(bot)}>
          <BotFace bots={bots} id={bot.id} size={16} />
          <span class="mu-clip">
            {bot.title} {bot.machine && <span class="mu-muted">{bot.machine}</span>}
          </span>
        </Button>
      ))}
      {shown.length > CHIPS && (
        <Button onClick={() => (pane.filter.value = pane.filters.active)}>{shown.length - CHIPS} more</Button>
      )}
    </section>
  )
}
