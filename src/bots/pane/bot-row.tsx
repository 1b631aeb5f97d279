import { useComputed } from '@preact/signals'
import { Badge } from '../../ui/badge'
import { IconButton } from '../../ui/button'
import { Icon } from '../../ui/icon'
import { Age } from '../../ui/time'
import type { Bot } from '../bot'
import { BotFace } from '../bot-face'
import { handleOf } from '../mention-names'
import { plainPreview } from '../preview'
import type { Group } from '../roster'
import { troubleOf } from '../trouble'
import { botMenu, groupMenu } from './menus'
import type { PaneModel } from './pane-model'
import './bot-row.css'

interface RowProps {
  pane: PaneModel
  /** Zero for the one row that Tab stops at. */
  tabIndex: number
}

const Unread = () => (
  <span class="mu-unread">
    <span class="mu-sr-only">Unread</span>
  </span>
)

export function BotRow({ pane, bot, tabIndex }: RowProps & { bot: Bot }) {
  const { bots } = pane
  const { roster, chats, activity, marks } = bots
  const { id, chat, details, meta } = bot
  const opening = useComputed(() => chats.openings.value.get(id)?.is).value
  const working = useComputed(() => activity.working.value.has(id)).value
  const current = useComputed(
    () => chats.window.uncovered.value && (chats.current.value ?? activity.inFront.value) === id,
  ).value
  const unread = marks.isUnread(id)
  const trouble = troubleOf(bots, bot)
  const titleOf = (handle: string) => roster.bots.peek().find((other) => handleOf(other) === handle)?.title
  const quiet = details.chat === null || chat?.messages === 0 ? 'No messages yet' : `@${handleOf(bot)}`
  const preview = plainPreview(chat?.preview ?? '', titleOf) || details.description || quiet
  const aside = [bot.name, bot.machine].filter(Boolean).join(' · ')
  const menu = (at: MouseEvent | HTMLElement): void => bots.services.overlays.menu(at, botMenu(pane, bot))
  return (
    <>
      <button
        type="button"
        class="mu-bot-row mu-row mu-grow"
        tabIndex={tabIndex}
        aria-current={current}
        data-unread={unread}
        data-faint={meta.shared.hidden || trouble?.cause === 'Offline'}
        title={[`${bot.title} (@${handleOf(bot)})`, bot.machine, trouble?.detail].filter(Boolean).join('\n')}
        onClick={() => void chats.open(bot)}
        onContextMenu={menu}
      >
        <BotFace bots={bots} id={id} size={30} />
        <span class="mu-grow">
          <span class="mu-row">
            <span class="mu-bot-title mu-clip mu-grow">
              <bdi>{bot.title}</bdi> {aside && <small>{aside}</small>}
            </span>
            {meta.shared.pinned && <Icon name="pinned" />}
            {meta.shared.hidden && <Icon name="eye-closed" />}
            {opening ? (
              <Icon name={opening === 'failed' ? 'error' : 'loading'} spin={opening === 'opening'} />
            ) : (
              chat?.preview && <Age at={chat.at} />
            )}
          </span>
          <span class="mu-row">
            {trouble && <Badge tone={trouble.cause === 'Offline' ? 'neutral' : 'danger'}>{trouble.cause}</Badge>}
            <span class="mu-bot-preview mu-clip mu-grow" dir="auto">
              {trouble && trouble.cause !== 'Offline' ? trouble.detail : preview}
            </span>
            {unread && <Unread />}
          </span>
          <span class="mu-sr-only">
            {[working && 'Working', meta.shared.pinned && 'Pinned', meta.shared.hidden && 'Hidden']
              .filter(Boolean)
              .join(', ')}
          </span>
        </span>
      </button>
      <IconButton
        class="mu-row-more"
        icon="ellipsis"
        label={`Actions for ${bot.title}`}
        tabIndex={tabIndex}
        onClick={(event) => menu(event.currentTarget)}
      />
      {bots.extensions.value.map(({ BotMark }) => BotMark && <BotMark key={BotMark} bot={bot} />)}
    </>
  )
}

export function GroupRow({ pane, group, tabIndex }: RowProps & { group: Group }) {
  const { marks, extensions, services } = pane.bots
  const folded = pane.isFolded(group)
  const menu = (at: MouseEvent | HTMLElement): void => services.overlays.menu(at, groupMenu(pane, group))
  return (
    <>
      <h3 class="mu-grow">
        <button
          type="button"
          class="mu-group-row mu-row"
          tabIndex={tabIndex}
          aria-expanded={!folded}
          onClick={() => pane.setFolded(group, !folded)}
          onContextMenu={menu}
        >
          <Icon name={folded ? 'chevron-right' : 'chevron-down'} />
          <span class="mu-label mu-clip">{group.name}</span>
          {folded && <small>{group.bots.length}</small>}
          {folded && group.bots.some((bot) => marks.isUnread(bot.id)) && <Unread />}
        </button>
      </h3>
      <IconButton
        class="mu-row-more"
        icon="ellipsis"
        label={`Actions for ${group.name}`}
        tabIndex={tabIndex}
        onClick={(event) => menu(event.currentTarget)}
      />
      {extensions.value.map(({ GroupActions }) => GroupActions && <GroupActions key={GroupActions} group={group} />)}
    </>
  )
}
