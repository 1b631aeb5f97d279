import { useSignal } from '@preact/signals'
import { Boundary } from '../../ui/boundary'
import { Notice } from '../../ui/notice'
import { pauseText } from '../wording'
import { attachFiles, Composer } from './composer'
import { FindBar } from './find-bar'
import { Header } from './header'
import { Log } from './log'
import type { OpenRoom } from './open-room'
import './room-view.css'

export function RoomView({ view }: { view: OpenRoom }) {
  const { room } = view
  const dropping = useSignal(false)
  const onDrag = (event: DragEvent): void => {
    if (!event.dataTransfer?.types.includes('Files')) return
    event.preventDefault()
    event.stopPropagation()
    dropping.value = event.type === 'dragover'
    if (event.type === 'drop') view.attempt(attachFiles(view, [...event.dataTransfer.files]))
  }
  // Typing or pasting anywhere in the room goes to its composer. Space stays with a button and with scrolling.
  const onKeyDown = ({ key, ctrlKey, metaKey, target }: KeyboardEvent): void => {
    const writes = ctrlKey || metaKey ? key === 'v' : /^\S$/u.test(key)
    if (writes && !(target as Element).closest('input, textarea, select')) view.focusWanted.emit()
  }
  return (
    // It takes the focus from a click on its text, so that the keys pressed next are known to be meant for the room.
    <section
      class="mu-room"
      aria-label="Room"
      tabIndex={-1}
      data-room={room.id}
      data-dropping={dropping}
      onDragOver={onDrag}
      onDragLeave={onDrag}
      onDrop={onDrag}
      onKeyDown={onKeyDown}
    >
      <Header view={view} />
      {view.query.value !== undefined && <FindBar view={view} />}
      {view.ui.rooms.extensions.value.map(
        ({ AboveLog }) =>
          AboveLog && (
            <Boundary key={AboveLog}>
              <AboveLog room={room} />
            </Boundary>
          ),
      )}
      <Log view={view} />
      <div class="mu-room-foot mu-room-column">
        <Notices view={view} />
        <Composer view={view} />
      </div>
    </section>
  )
}

function Notices({ view }: { view: OpenRoom }) {
  const { room } = view
  const { paused, waiting } = room.log.state.value
  const unreadable = room.log.problem.value
  const heldUp = room.driver.problem.value
  const problem = view.problem.value
  const warnings = [view.draft.problem.value, ...Object.values(view.ui.rooms.definitions.problems.value)]
  const pause = room.log.entries.value.findLast((entry) => entry.kind === 'paused')
  return (
    <>
      {unreadable && (
        <Notice
          tone="error"
          action={{ label: 'Retry', run: () => view.attempt(room.log.reload().then(() => view.goTo())) }}
        >
          Could not read this room: {unreadable}
        </Notice>
      )}
      {heldUp && <Notice tone="error">The room is held up, and goes on once this is put right: {heldUp}</Notice>}
      {problem && problem !== unreadable && (
        <Notice tone="error" onDismiss={() => (view.problem.value = undefined)}>
          {problem}
        </Notice>
      )}
      {warnings.filter(Boolean).map((warning) => (
        <Notice key={warning} tone="warning">
          {warning}
        </Notice>
      ))}
      {paused && (
        <Notice
          tone="info"
          action={{ label: 'Continue', run: () => view.press(room.continue()) }}
          onDismiss={() => view.press(room.stop())}
        >
          {pauseText(
            room,
            paused,
            pause?.allowed ?? room.definition.value.limits[paused] ?? 0,
            waiting.map(({ bot }) => bot),
          )}
        </Notice>
      )}
    </>
  )
}
