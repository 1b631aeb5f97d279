import { fold, hasWords } from '../../core/text'
import { listConversations } from '../../gateway/bot-chat'
import type { ChatSummary } from '../../gateway/profile'
import { Button } from '../../ui/button'
import { useLoaded } from '../../ui/loaded'
import { Notice, Placeholder } from '../../ui/notice'
import { Age } from '../../ui/time'
import type { Bot } from '../bot'
import { BotFace } from '../bot-face'
import type { Bots } from '../bots'
import { handleOf } from '../mention-names'
import { inOrder } from '../order'
import { plainPreview } from '../preview'
import { matches } from './pane-model'
import { Picker } from './picker'

/** Desktop clears its toasts while it loads a chat. */
const LOADING_MS = 800

/** False if it was refused at once. */
export function startFresh({ chats, activity, services: { desktop, clock } }: Bots, bot: Bot): boolean {
  const refuse = desktop.reportFailure(`${bot.title} did not start fresh`)
  const message = `${bot.title} has a fresh chat. Earlier ones are in its menu, under Sessions.`
  const tell = (): unknown => clock.after(LOADING_MS, () => desktop.toast({ kind: 'success', message }))
  // Asking the gateway about a running chat would take its stream from Desktop.
  const isIdle = !activity.working.peek().has(bot.id)
  // `/new` has left the chat by now, and a failure must not strand the user on a blank one.
  const goBack = (error: unknown) => chats.open(bot).then(() => clock.after(LOADING_MS, () => refuse(error)))
  if (isIdle) chats.startFresh(bot).then(tell, goBack)
  else refuse('It is still working. Wait, or stop it first.')
  return isIdle
}

export function showGoToBot(bots: Bots): void {
  const all = inOrder(bots.roster.bots.peek(), false)
  const find = (words: string[]): Bot[] => {
    const named = (bot: Bot): number => Number(fold(bot.title).startsWith(words.join(' ')))
    return all.filter((bot) => matches(bot, words)).sort((a, b) => named(b) - named(a))
  }
  const row = (bot: Bot) => (
    <>
      <BotFace key={bot.id} bots={bots} id={bot.id} size={20} />
      <span class="mu-clip mu-grow">{bot.title}</span>
      <span class="mu-clip mu-muted">{[`@${handleOf(bot)}`, bot.machine].filter(Boolean).join(' · ')}</span>
    </>
  )
  const pick = (bot: Bot): void => void bots.chats.open(bot)
  bots.services.overlays.dialog((close) => (
    <Picker title="Go to bot" label="Find a bot" find={find} row={row} pick={pick} close={close} />
  ))
}

export function showSessions(bots: Bots, bot: Bot): void {
  bots.services.overlays.dialog((close) => <Sessions bots={bots} bot={bot} close={close} />)
}

function Sessions({ bots, bot, close }: { bots: Bots; bot: Bot; close(): void }) {
  const chats = useLoaded(() => listConversations(bots.roster.connectionOf(bot), bot.profile))
  const instead = chats.error ? (
    <Notice tone="error" action={{ label: 'Retry', run: chats.reload }}>
      Could not list the sessions: {chats.error}
    </Notice>
  ) : chats.value ? (
    chats.value.length === 0 && <Placeholder icon="comment" title="No sessions yet" />
  ) : (
    <Placeholder icon="loading" title="Loading sessions" />
  )
  const newChat = (): void => {
    close()
    void bots.chats.newChat(bot)
  }
  const find = (words: string[]): ChatSummary[] =>
    chats.value?.filter(({ title, preview }) => hasWords(fold(`${title} ${preview}`), words)) ?? []
  const row = ({ title, preview, at }: ChatSummary) => (
    <>
      <span class="mu-grow">
        <span class="mu-bot-title mu-clip">{title || 'Untitled'}</span>
        <span class="mu-bot-preview mu-clip">{plainPreview(preview)}</span>
      </span>
      <Age at={at} />
    </>
  )
  return (
    <Picker
      title={`Sessions of ${bot.title}`}
      label="Filter sessions"
      find={find}
      row={row}
      pick={({ id, messages }) => void bots.chats.openConversation(bot, id, messages)}
      close={close}
      instead={instead}
      footer={<Button onClick={newChat}>New chat</Button>}
    />
  )
}
