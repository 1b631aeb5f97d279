import { useComputed } from '@preact/signals'
import { Icon } from '../../ui/icon'
import { Notice } from '../../ui/notice'
import { Age } from '../../ui/time'
import type { Bot } from '../bot'
import { BotFace } from '../bot-face'
import type { Bots } from '../bots'
import { botMenu } from './bot-menu'
import './bot-row.css'

export function BotRow({ bots, bot }: { bots: Bots; bot: Bot }) {
  const { id, chat } = bot
  const opening = useComputed(() => bots.chats.openings.value.get(id)).value
  const current = useComputed(() => bots.activity.inFront.value === id).value
  const open = (): void => void bots.chats.open(bot)
  return (
    <li class="mu-bot" data-bot={id} data-context-menu-skip>
      <div class="mu-row">
        <button
          type="button"
          class="mu-bot-row mu-row mu-grow"
          aria-current={current}
          onClick={open}
          onContextMenu={(event) => bots.services.overlays.menu(event, botMenu(bots, bot))}
        >
          <BotFace bots={bots} id={id} size={30} />
          <span class="mu-grow">
            <span class="mu-row">
              <span class="mu-bot-title mu-clip mu-grow">
                {bot.title} <span class="mu-muted">{[bot.name, bot.machine].filter(Boolean).join(' · ')}</span>
              </span>
              {opening?.is === 'opening' ? <Icon name="loading" spin /> : chat?.preview && <Age at={chat.at} />}
            </span>
            <span class="mu-bot-preview mu-clip mu-muted">
              {chat?.preview || bot.details.description || 'No messages yet'}
            </span>
          </span>
        </button>
        {bots.extensions.value.map(({ BotMark }) => BotMark && <BotMark key={BotMark} bot={bot} />)}
      </div>
      {opening?.is === 'failed' && (
        <Notice tone="error" action={{ label: 'Retry', run: open }} onDismiss={() => bots.chats.mark(id)}>
          Could not open the chat: {opening.reason}
        </Notice>
      )}
    </li>
  )
}
