import { useSignal } from '@preact/signals'
import type { Bot, BotId } from '../bots/bot'
import { BotFace } from '../bots/bot-face'
import { handleOf } from '../bots/mention-names'
import { Button } from '../ui/button'
import { Dialog } from '../ui/dialog'
import { useLoaded } from '../ui/loaded'
import { Notice, Placeholder } from '../ui/notice'
import { Age } from '../ui/time'
import { MAX_CHATS, readExchanges } from './exchanges'
import { FoldedText } from './folded-text'
import type { Handoffs } from './handoffs'
import './agents-talking.css'

const PAGE = 25
const FOLD_ABOVE = 400

export function AgentsTalking({ handoffs, bot, close }: { handoffs: Handoffs; bot: Bot; close(): void }) {
  const { bots } = handoffs
  const count = useSignal(PAGE)
  const found = useLoaded(() => readExchanges(handoffs, bot))
  const { exchanges = [], problems = [], cut } = found.value ?? {}
  const retry = { label: 'Retry', run: () => void found.reload() }
  const open = (id: BotId) => {
    const target = bots.roster.byId.peek().get(id)
    close()
    if (target) void bots.chats.open(target)
  }
  const onLink = bots.services.desktop.openLink
  return (
    <Dialog title={`Agents talking: ${bot.title}`} onClose={close} wide>
      {[found.error, ...problems].map(
        (problem) =>
          problem && (
            <Notice key={problem} tone="error" action={retry}>
              {problem}
            </Notice>
          ),
      )}
      {!found.value && !found.error && <Placeholder icon="loading" title="Reading the chats…" />}
      {found.value && exchanges.length + problems.length === 0 && (
        <Placeholder icon="comment-discussion" title="No messages between bots yet">
          {`Write @${handleOf(bot)} in another bot's chat to hand work over.`}
        </Placeholder>
      )}
      {exchanges.slice(0, count.value).map(({ sender, senderName, target, text, answer, at }, index) => {
        const { title } = handoffs.named(target)
        return (
          <article key={`${target} ${index}`} class="mu-exchange">
            <div class="mu-row">
              {sender && <BotFace key={sender} bots={bots} id={sender} size={20} still />}
              <strong class="mu-clip">{`${sender ? handoffs.named(sender).title : senderName} asked ${title}`}</strong>
              <span class="mu-grow mu-muted">{at > 0 && <Age at={at} />}</span>
              <Button kind="quiet" aria-label={`Open chat: ${title}`} onClick={() => open(target)}>
                Open chat
              </Button>
            </div>
            <FoldedText text={text} foldAbove={FOLD_ABOVE} onLink={onLink} />
            <div class="mu-row">
              <BotFace key={target} bots={bots} id={target} size={20} still />
              <span class="mu-muted">{`${title} ${answer ? 'answered' : 'has not answered'}`}</span>
            </div>
            {answer && <FoldedText text={answer} foldAbove={FOLD_ABOVE} onLink={onLink} />}
          </article>
        )
      })}
      {exchanges.length > count.value && <Button onClick={() => (count.value += PAGE)}>Show older</Button>}
      {cut && <div class="mu-muted">{`Only the chats of ${MAX_CHATS} teammates were read.`}</div>}
    </Dialog>
  )
}
