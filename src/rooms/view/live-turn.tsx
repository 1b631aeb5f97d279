import { useComputed } from '@preact/signals'
import { RequestCard } from '../../inbox/request-card'
import { Button } from '../../ui/button'
import { Markdown } from '../../ui/markdown'
import { withoutPossiblePass } from '../engine/pass'
import type { Work } from '../engine/state'
import { answerInRoom } from '../inbox-items'
import { splitMedia } from '../media'
import { workState } from '../member-state'
import { MessageFrame, Steps } from './message-frame'
import type { OpenRoom } from './open-room'

export function LiveTurn({ view, work }: { view: OpenRoom; work: Work }) {
  const { room } = view
  const { id, bot } = work
  const progress = useComputed(() => room.turns.progress.value[id]).value
  const name = room.bots.roster.titleOf(bot)
  const { text } = splitMedia(withoutPossiblePass(progress?.text ?? ''))
  const control = (verb: string, lacking: string | undefined, run: () => void) => (
    <Button
      kind="quiet"
      aria-label={`${verb} ${name}`}
      title={lacking}
      disabled={!!lacking || work.stopping}
      onClick={run}
    >
      {verb}
    </Button>
  )
  const head = (
    <>
      <span class="mu-clip mu-grow">{workState(work, progress)}</span>
      {control('Steer', room.lacks('steer'), () => view.write({ steer: bot }))}
      {control('Stop', room.lacks('stop-one'), () => view.press(room.stop(bot)))}
    </>
  )
  return (
    <MessageFrame room={room} bot={bot} name={name} outcome="working" head={head}>
      <Steps steps={progress?.steps} running={progress?.tool} />
      {text && <Markdown streaming text={text} onLink={room.services.desktop.openLink} />}
    </MessageFrame>
  )
}

/** Below every turn, so that other members' replies cannot push a card out of sight or move it under the pointer. */
export function Requests({ view: { room, ui }, work }: { view: OpenRoom; work: Work }) {
  const requests = useComputed(() => room.turns.progress.value[work.id]?.requests).value
  return (
    <>
      {requests?.map((request) => (
        <RequestCard
          key={request.id}
          who={room.bots.roster.titleOf(work.bot)}
          request={request}
          answer={(answer) => answerInRoom(room, ui.inbox, work, request, answer)}
        />
      ))}
    </>
  )
}
