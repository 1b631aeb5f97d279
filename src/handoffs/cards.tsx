import type { ReadonlySignal } from '@preact/signals'
import { splitBotId } from '../bots/bot'
import { BotFace } from '../bots/bot-face'
import { clip, listOf, oneLine } from '../core/text'
import type { TurnProgress } from '../gateway/turn/types'
import { RequestCard } from '../inbox/request-card'
import { useTasks } from '../ui/action'
import { Badge } from '../ui/badge'
import { Button, IconButton } from '../ui/button'
import { Notice } from '../ui/notice'
import { FoldedText, withoutMarks } from './folded-text'
import { type Handoff, isUnderWay } from './handoff'
import type { Handoffs } from './handoffs'
import './cards.css'

type Tone = 'neutral' | 'accent' | 'warning' | 'danger' | 'success'

function statusOf(handoff: Handoff, progress?: TurnProgress): [label: string, tone: Tone] {
  const { problem, reply, refusal, stopping } = handoff
  if (reply !== undefined) return ['Answered', 'success']
  if (problem?.outcome === 'stopped') return ['Cancelled', 'neutral']
  if (problem?.outcome === 'uncertain') return ['Uncertain', 'warning']
  if (problem || refusal) return ['Failed', 'danger']
  if (stopping) return ['Cancelling', 'neutral']
  const request = progress?.requests[0]
  if (request) return [request.kind === 'approval' ? 'Waiting for approval' : 'Waiting for you', 'warning']
  if (progress?.phase === 'offline') return ['Reconnecting', 'warning']
  if (progress?.phase === 'working') return ['Working', 'accent']
  return [progress?.phase === 'starting' ? 'Starting' : 'Queued', 'neutral']
}

/** The hand-offs of the chat in front, above its message box. */
export function Cards({ handoffs, mentioning }: { handoffs: Handoffs; mentioning: ReadonlySignal<boolean> }) {
  const { activity, services } = handoffs.bots
  const { stored } = services.desktop.front.chat.value
  const shown = handoffs.all.value.filter(
    ({ sender, chat, dismissed }) => !dismissed && sender === activity.inFront.value && chat === stored,
  )
  const unreadable = handoffs.stored.problem.value
  // Desktop gives what is sent during a turn to that turn, and shows it to no plugin.
  const unseen = mentioning.value && handoffs.busyInFront(stored)
  if (shown.length === 0 && !unseen && !unreadable) return null
  return (
    <ul class="mu-handoffs" aria-label="Hand-offs">
      {shown.map((handoff) => (
        <Card key={handoff.id} handoffs={handoffs} handoff={handoff} />
      ))}
      {(unreadable || unseen) && (
        <li>
          <Notice tone={unreadable ? 'error' : 'info'}>
            {unreadable ?? 'Enter only steers this turn. To hand this over, queue it with Ctrl+Enter or ⌘Enter.'}
          </Notice>
        </li>
      )}
    </ul>
  )
}

function Card({ handoffs, handoff }: { handoffs: Handoffs; handoff: Handoff }) {
  const { bots, turns } = handoffs
  const { id, ref, target, stage, problem, reply, ticket, leftOut, targetChat, stopping } = handoff
  const action = useTasks()
  const { title } = handoffs.named(target)
  const asker = handoffs.named(handoff.sender).title
  const progress = stage === 'asking' ? turns.progress.value[ref] : undefined
  const [label, tone] = statusOf(handoff, progress)
  const underWay = isUnderWay(handoff)
  const waiting = underWay && stage === 'reporting' && !ticket && !handoff.envelope
  const steerable = waiting && handoffs.busyInFront(handoff.chat)
  const tool = progress?.tool && `${progress.tool.tool} ${progress.tool.detail}`
  const saying = progress && withoutMarks(progress.text.trimEnd().split('\n').at(-1) ?? '')
  const detail = steerable ? `Waits for ${asker} to finish` : tool || saying || handoff.text
  const reason = problem?.reason || handoff.refusal
  const button = (name: string, act: () => Promise<unknown>) => (
    <Button kind="quiet" aria-label={`${name}: ${title}`} onClick={() => action.run(act)}>
      {name}
    </Button>
  )
  return (
    <li>
      <div class="mu-row">
        <BotFace bots={bots} id={target} size={20} />
        <strong class="mu-clip">{title}</strong>
        <output>
          <Badge tone={tone}>{label}</Badge>
        </output>
        <span class="mu-grow mu-clip mu-muted" dir="auto">
          {oneLine(clip(detail, 200))}
        </span>
        {steerable && button('Steer now', () => handoffs.steer(id))}
        {(waiting || (underWay && stage === 'asking' && !stopping)) && button('Cancel', () => handoffs.cancel(id))}
        {problem?.outcome === 'uncertain' && button('Check again', () => handoffs.retry(id, true))}
        {problem && button(reply === undefined || reason ? 'Retry' : 'Pass on', () => handoffs.retry(id))}
        {targetChat && (
          <IconButton
            icon="go-to-file"
            label={`Open the chat with ${title}`}
            onClick={() => void bots.chats.openConversation(splitBotId(target), targetChat, 1)}
          />
        )}
        {!underWay && (
          <IconButton icon="close" label={`Dismiss: ${title}`} onClick={() => action.run(() => handoffs.dismiss(id))} />
        )}
      </div>
      {leftOut.length > 0 && <Notice tone="warning">{`Could not pass on ${listOf(leftOut)}.`}</Notice>}
      {progress?.requests.map((request) => (
        <RequestCard
          key={request.id}
          who={title}
          request={request}
          answer={(to) => turns.answer(ref, request.id, to)}
        />
      ))}
      {reply && <FoldedText text={reply} foldAbove={0} onLink={bots.services.desktop.openLink} />}
      {reason && (
        <Notice tone="error">{reply === undefined ? reason : `${asker} could not report it. ${reason}`}</Notice>
      )}
      {action.error && <Notice tone="error">{action.error}</Notice>}
    </li>
  )
}
