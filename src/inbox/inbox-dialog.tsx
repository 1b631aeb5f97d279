import { useSignal } from '@preact/signals'
import { BotFace } from '../bots/bot-face'
import type { Bots } from '../bots/bots'
import { clip } from '../core/text'
import { useTasks } from '../ui/action'
import { Badge } from '../ui/badge'
import { Boundary } from '../ui/boundary'
import { Button, firstClick } from '../ui/button'
import { Dialog } from '../ui/dialog'
import { Select, TextArea } from '../ui/field'
import { Icon } from '../ui/icon'
import { onEnter } from '../ui/keys'
import { ListRow } from '../ui/list-row'
import { Notice } from '../ui/notice'
import { recordApproval } from './approvals'
import { type Failures, openChat } from './chat-source'
import type { Happening, Inbox, InboxItem } from './inbox'
import { NotificationChoices } from './notification-settings'
import { NOTIFIED, type Notifications } from './notifications'
import { RequestCard } from './request-card'
import { StoredProblem } from './stored-problem'

interface InboxDialogProps {
  bots: Bots
  inbox: Inbox
  notifications: Notifications
  failures: Failures
  /** Unsent replies by item, kept while the dialog is closed. */
  drafts: Map<string, string>
  close(): void
}

export function InboxDialog(props: InboxDialogProps) {
  const { bots, inbox, notifications, close } = props
  const only = useSignal('')
  const items = inbox.items.value
  const recent = inbox.recent.value.value.filter(
    ({ id, kind }) => kind !== 'approval' || !items.some((item) => item.id === id),
  )
  const seen = [...new Set(recent.flatMap(({ bot }) => bot ?? []))]
  const options = [
    { value: '', label: 'All bots' },
    ...seen.map((value) => ({ value, label: bots.roster.titleOf(value) })),
  ]
  const follow = ({ link, bot }: Happening) => {
    const known = bots.roster.byId.value.get(bot ?? '')
    if (link && 'room' in link) inbox.openRoom(link.room)
    else if (link && bot) openChat(bots, bot, link.chat)
    else if (known) void bots.chats.open(known)
  }
  return (
    <Dialog title="Inbox" onClose={close} wide>
      <div class="mu-inbox mu-steady mu-stack">
        <StoredProblem what="This list" of={props.failures} />
        {items.length === 0 && <output class="mu-muted">Nothing needs you.</output>}
        {/* Oldest first, so that a new item never pushes another's Allow under the pointer. */}
        {[...items].reverse().map((item) => (
          <Boundary key={item.id}>
            <Waiting {...props} item={item} />
          </Boundary>
        ))}
        <section aria-label="Recent activity">
          <div class="mu-row">
            <h3 class="mu-label mu-grow">Recent activity</h3>
            <Select
              aria-label="Show activity of"
              value={only.value}
              options={options}
              onChange={(bot) => (only.value = bot)}
            />
          </div>
          <StoredProblem what="Recent activity" of={inbox.recent} />
          {recent.length === 0 && <div class="mu-muted">Nothing yet.</div>}
          {recent
            .filter(({ bot }) => !only.value || bot === only.value)
            .map((happening) => (
              <Row key={happening.id} {...props} of={happening} open={() => follow(happening)} />
            ))}
        </section>
      </div>
      <NotificationChoices notifications={notifications} />
    </Dialog>
  )
}

function Row({ bots, close, of, open }: InboxDialogProps & { of: InboxItem | Happening; open(): void }) {
  const { bot, place, kind } = of
  const waits = 'open' in of
  const label = waits && of.kind !== 'request' && NOTIFIED[of.kind]
  const origin = [bot && bots.roster.titleOf(bot), bots.roster.byId.value.get(bot ?? '')?.machine, place]
  return (
    <ListRow
      mark={bot ? <BotFace bots={bots} id={bot} size={24} still /> : <Icon name="comment-discussion" />}
      title={
        <>
          {origin.filter(Boolean).join(' · ')}{' '}
          {label && <Badge tone={kind.startsWith('failed') ? 'danger' : 'warning'}>{label}</Badge>}
        </>
      }
      at={of.at}
      open={() => {
        close()
        open()
      }}
    >
      {!waits && clip(of.text, 300)}
    </ListRow>
  )
}

function Waiting({ item, ...props }: InboxDialogProps & { item: InboxItem }) {
  const { bots, inbox, drafts } = props
  const { id, request, reply, actions } = item
  const draft = useSignal(drafts.get(id) ?? '')
  const action = useTasks()
  const write = (text: string) => drafts.set(id, (draft.value = text))
  const send = () => reply && draft.value.trim() && action.run(() => reply.send(draft.value).then(() => write('')))
  return (
    <article aria-label={item.place}>
      <Row {...props} of={item} open={() => item.open()} />
      <div class="mu-stack">
        {request ? (
          <RequestCard
            who={bots.roster.titleOf(item.bot ?? '')}
            request={request.request}
            answer={(given) => request.answer(given).then(() => recordApproval(inbox, item, given[0]))}
          />
        ) : (
          <p class="mu-selectable" dir="auto">
            {item.text}
          </p>
        )}
        {reply && (
          <TextArea
            rows={1}
            aria-label={reply.label}
            placeholder={`${reply.label}…`}
            value={draft.value}
            onValue={write}
            onKeyDown={onEnter(send)}
          />
        )}
        <div class="mu-row">
          {reply && (
            <Button disabled={!draft.value.trim()} onClick={send}>
              {reply.label}
            </Button>
          )}
          {actions?.map(({ label, run }) => (
            <Button key={label} onClick={firstClick(() => action.run(run))}>
              {label}
            </Button>
          ))}
        </div>
        {action.error && <Notice tone="error">{action.error}</Notice>}
      </div>
    </article>
  )
}
