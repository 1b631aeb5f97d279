import type { ComponentChildren } from 'preact'
import { type BotId, splitBotId } from '../../bots/bot'
import { BotFace } from '../../bots/bot-face'
import { plural } from '../../core/text'
import type { ToolStep } from '../../gateway/turn/types'
import { Icon } from '../../ui/icon'
import type { Room } from '../room'
import './message.css'

interface FrameProps {
  room: Room
  /** Absent for the user. */
  bot?: BotId
  name: string
  outcome: string
  /** After the name. */
  head: ComponentChildren
  children: ComponentChildren
  seq?: number
  highlighted?: boolean
}

/** What a finished message and one that is being written have in common. */
export function MessageFrame({ room, bot, name, outcome, head, children, seq, highlighted }: FrameProps) {
  return (
    <article
      data-seq={seq}
      aria-current={highlighted || undefined}
      class="mu-message"
      data-author={bot ? splitBotId(bot).profile : 'user'}
      data-outcome={outcome}
    >
      <span class="mu-message-face">
        {bot ? <BotFace bots={room.bots} id={bot} size={28} still={outcome !== 'working'} /> : <Icon name="account" />}
      </span>
      <div class="mu-message-head mu-row">
        <bdi class="mu-message-name mu-clip">{name}</bdi>
        {head}
      </div>
      {children}
    </article>
  )
}

/** A turn's tool calls, folded into one line. */
export function Steps({ steps = [], running }: { steps?: ToolStep[]; running?: ToolStep }) {
  if (steps.length === 0) return null
  const tools = [...new Set(steps.map(({ tool }) => tool))].join(', ')
  return (
    <details class="mu-steps">
      <summary class="mu-clip">
        {plural(steps.length, 'step')} · {running ? `${running.tool} ${running.detail}` : tools}
      </summary>
      <ol class="mu-selectable" dir="ltr">
        {steps.map(({ tool, detail }, at) => (
          <li key={at}>
            <b>{tool}</b> {detail}
          </li>
        ))}
      </ol>
    </details>
  )
}
