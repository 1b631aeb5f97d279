import { useSignal } from '@preact/signals'
import { useEffect } from 'preact/hooks'
import { useAction } from '../../ui/action'
import { Button } from '../../ui/button'
import { TextArea } from '../../ui/field'
import { Markdown } from '../../ui/markdown'
import { withoutPossiblePass } from '../engine/pass'
import type { Room } from '../room'

export function RoomView({ room }: { room: Room }) {
  const draft = useSignal('')
  const { openLink } = room.services.desktop
  const send = useAction(() => room.send({ text: draft.value }).then(() => (draft.value = '')))
  useEffect(() => {
    void room.log.showEarlier()
    return () => room.log.hide()
  }, [room])
  return (
    <div class="mu-stack">
      <div role="log">
        {room.log.entries.value.map((entry) =>
          entry.kind === 'user' || entry.kind === 'turn' ? (
            <article key={entry.seq}>
              {room.authorOf(entry)} {entry.kind === 'turn' && [entry.outcome, entry.reason]}
              <Markdown text={entry.text} onLink={openLink} />
            </article>
          ) : null,
        )}
        {Object.entries(room.turns.progress.value).map(([id, progress]) => (
          <Markdown key={id} streaming text={withoutPossiblePass(progress?.text ?? '')} onLink={openLink} />
        ))}
      </div>
      <TextArea aria-label="Message" value={draft.value} onValue={(text) => (draft.value = text)} />
      {send.error}
      <Button onClick={() => send.run()}>Send</Button>
      {room.running.value && <Button onClick={() => void room.stop()}>Stop</Button>}
    </div>
  )
}
