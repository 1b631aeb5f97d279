import { useSignal } from '@preact/signals'
import { useMemo } from 'preact/hooks'
import { plural } from '../../core/text'
import { Badge } from '../../ui/badge'
import { Button, IconButton } from '../../ui/button'
import { Markdown } from '../../ui/markdown'
import { Notice } from '../../ui/notice'
import { shortNumber } from '../../ui/number'
import { Clock } from '../../ui/time'
import type { EntryOf, Message } from '../engine/entries'
import { splitMedia } from '../media'
import { routedMentions } from '../routed-mentions'
import { namesOf, OUTCOME_WORDS, STYLE_WORDS } from '../wording'
import { MadeFile, SentFile } from './file-cards'
import { MessageFrame, Steps } from './message-frame'
import type { OpenRoom } from './open-room'

const REACTIONS = { '👍': 'Agree', '👎': 'Disagree', '❤️': 'Love', '😂': 'Funny', '👀': 'Looking', '✅': 'Done' }
const TONES = { failed: 'danger', uncertain: 'warning', stopped: 'neutral' } as const

/** Plain values only, so that a row is drawn again only when one of them changes. */
interface MessageProps {
  view: OpenRoom
  message: Message
  /** It belongs to a workflow's stage. */
  staged: boolean
  /** It failed or is uncertain, and can still be tried again. */
  unsettled: boolean
  highlighted: boolean
  /** Emoji, with spaces between. */
  reactions?: string
}

export function MessageRow({ view, message, staged, unsettled, highlighted, reactions }: MessageProps) {
  const { room } = view
  const seated = room.seated.value
  const userName = room.userName.value
  const decorate = useMemo(() => routedMentions(message, staged, seated, userName), [staged, seated, userName])
  const mine = message.kind === 'user' ? message : undefined
  const turn = message.kind === 'turn' ? message : undefined
  const bot = message.kind === 'user' ? undefined : message.bot
  const { text, paths } = bot ? splitMedia(message.text) : { text: message.text, paths: [] }
  const given = reactions ? reactions.split(' ') : []
  const quote = mine?.quote
  const head = (
    <>
      {turn && <Outcome outcome={turn.outcome} />}
      {mine?.stage && <Badge tone="accent">Stage: {mine.stage}</Badge>}
      {mine?.steer && <Badge>Steering</Badge>}
      {turn?.outcome !== 'passed' && <Clock at={message.at} />}
      {mine && mine.to.length > 0 && (
        <span class="mu-clip" title={STYLE_WORDS[mine.style][0]}>
          to {mine.to.length > 4 ? plural(mine.to.length, 'member') : namesOf(room, mine.to)}
        </span>
      )}
      {turn && <Use turn={turn} />}
      {(message.text || mine) && <Actions view={view} message={message} given={given} />}
    </>
  )
  return (
    <MessageFrame
      room={room}
      bot={bot}
      name={mine?.stage ? 'Workflow' : room.authorOf(message)}
      outcome={turn?.outcome ?? (mine ? 'sent' : 'posted')}
      head={head}
      seq={message.seq}
      highlighted={highlighted}
    >
      {quote && (
        <button type="button" class="mu-quote mu-clip" onClick={() => view.attempt(view.goToMessage(quote.id))}>
          <bdi class="mu-message-name">{quote.name}</bdi> <bdi>{quote.text}</bdi>
        </button>
      )}
      <Steps steps={turn?.steps} />
      {text && <Markdown text={text} decorate={decorate} onLink={room.services.desktop.openLink} />}
      {(paths.length > 0 || mine?.files || given.length > 0) && (
        <div class="mu-chips">
          {bot && paths.map((path) => <MadeFile key={path} view={view} bot={bot} path={path} />)}
          {mine?.files?.map((file) => (
            <SentFile key={file.id} view={view} file={file} />
          ))}
          {given.map((emoji) => (
            <Button
              key={emoji}
              aria-label={`Remove the reaction ${emoji}`}
              onClick={() => view.press(room.react(message.id, emoji, false))}
            >
              {emoji}
            </Button>
          ))}
        </div>
      )}
      {mine?.warning && <Notice tone="warning">{mine.warning}</Notice>}
      {turn?.reason && <div class="mu-message-reason mu-selectable">{turn.reason}</div>}
      {turn && unsettled && (
        <div class="mu-chips">
          <Button icon="refresh" onClick={() => view.press(room.retry(turn.bot))}>
            Retry
          </Button>
          <Button kind="quiet" onClick={() => view.press(room.dismiss(turn.bot))}>
            {turn.outcome === 'failed' ? 'Dismiss' : 'Discard'}
          </Button>
        </div>
      )}
    </MessageFrame>
  )
}

function Outcome({ outcome }: Pick<EntryOf<'turn'>, 'outcome'>) {
  if (outcome === 'replied') return null
  return outcome === 'passed' ? <span>passed</span> : <Badge tone={TONES[outcome]}>{OUTCOME_WORDS[outcome]}</Badge>
}

/** Use that the gateway did not report is left out: it is not zero. */
function Use({ turn: { tokens, model } }: { turn: EntryOf<'turn'> }) {
  if (!tokens) return null
  const detail = `${plural(tokens.input, 'token')} in, ${tokens.output.toLocaleString('en')} out`
  return (
    <span class="mu-clip" title={model ? `${detail} · ${model}` : detail}>
      {shortNumber(tokens.input + tokens.output)} tokens
    </span>
  )
}

function Actions({ view, message, given }: { view: OpenRoom; message: Message; given: string[] }) {
  const { room } = view
  const copied = useSignal(false)
  const choices = Object.entries(REACTIONS).map(([emoji, name]) => ({
    label: `${emoji} ${name}`,
    checked: given.includes(emoji),
    run: () => view.attempt(room.react(message.id, emoji, !given.includes(emoji))),
  }))
  const forget = (): void => void (copied.value = false)
  return (
    <span class="mu-message-actions">
      <IconButton icon="reply" label="Reply" onClick={() => view.write({ quote: message })} />
      <IconButton
        icon="smiley"
        label="React"
        aria-haspopup="menu"
        onClick={(event) => room.services.overlays.menu(event.currentTarget, choices)}
      />
      <IconButton
        icon={copied.value ? 'check' : 'copy'}
        label={copied.value ? 'Copied' : 'Copy message'}
        onClick={() => view.attempt(navigator.clipboard.writeText(message.text).then(() => (copied.value = true)))}
        onBlur={forget}
        onPointerLeave={forget}
      />
    </span>
  )
}
