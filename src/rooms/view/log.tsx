import type { ComponentChild } from 'preact'
import { useState } from 'preact/hooks'
import { clip } from '../../core/text'
import { Boundary } from '../../ui/boundary'
import { Button } from '../../ui/button'
import { Placeholder } from '../../ui/notice'
import { hasAuthor } from '../engine/entries'
import type { Room } from '../room'
import { eventText, namesOf, OUTCOME_WORDS } from '../wording'
import { LiveTurn, Requests } from './live-turn'
import { MessageRow } from './message'
import type { OpenRoom } from './open-room'
import { useScrolling } from './scrolling'
import './log.css'

export function Log({ view }: { view: OpenRoom }) {
  const { room, window: shown } = view
  const { ref, onScroll, page } = useScrolling(view)
  const { working, waiting, paused, seq } = room.log.state.value
  const next = paused ? [] : waiting.map(({ bot }) => bot)
  const atEnd = shown.atEnd.value
  const more = (towards: 'showEarlier' | 'showLater', label: string) => (
    <Button kind="quiet" class="mu-log-more" onClick={() => page(towards)}>
      {label}
    </Button>
  )
  return (
    <div class="mu-log-frame">
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls. It is silent, or every streamed word would be read out */}
      <div ref={ref} class="mu-log" role="log" aria-label="Messages" aria-live="off" tabIndex={0} onScroll={onScroll}>
        <div class="mu-room-column">
          {!shown.atStart.value && more('showEarlier', 'Show earlier messages')}
          {shown.ready.value && seq === 0 && <Welcome room={room} />}
          {rowsOf(view)}
          {atEnd && shown.ready.value && working.map((work) => <LiveTurn key={work.id} view={view} work={work} />)}
          {atEnd && next.length > 0 && <div class="mu-log-next mu-muted">Waiting to speak: {namesOf(room, next)}</div>}
          {atEnd && working.map((work) => <Requests key={work.id} view={view} work={work} />)}
          {!atEnd && more('showLater', 'Show later messages')}
        </div>
      </div>
      {!view.following.value && (
        <Button class="mu-log-jump" icon="arrow-down" onClick={() => view.press(view.goTo())}>
          {view.ui.marks.isUnread(room) ? 'New messages' : 'Jump to latest'}
        </Button>
      )}
      {shown.ready.value && <Announcer room={room} />}
    </div>
  )
}

function rowsOf(view: OpenRoom): ComponentChild[] {
  const { room } = view
  const { paused, troubles } = room.log.state.value
  const entries = view.window.entries.value
  const pinned = paused && entries.findLast(({ kind }) => kind === 'paused')
  const rows: ComponentChild[] = []
  let unreadAfter = view.unreadAfter.value ?? Infinity
  let staged = false
  for (const entry of entries) {
    const { seq } = entry
    if (entry.kind === 'user') staged = entry.stage !== undefined
    if (hasAuthor(entry)) {
      if (seq > unreadAfter && entry.kind !== 'user') {
        unreadAfter = Infinity
        rows.push(
          <div key="unread" class="mu-log-rule mu-log-unread">
            New
          </div>,
        )
      }
      rows.push(
        <Boundary key={seq}>
          <MessageRow
            view={view}
            message={entry}
            staged={staged}
            unsettled={troubles.some((trouble) => trouble.seq === seq)}
            highlighted={view.target.value?.seq === seq}
            reactions={view.window.reactions.value.get(entry.id)?.join(' ')}
          />
        </Boundary>,
      )
      continue
    }
    const text = entry !== pinned && eventText(room, entry)
    if (!text) continue
    rows.push(
      <div key={seq} class="mu-log-rule mu-selectable" data-seq={seq} data-event={entry.kind}>
        {text}
      </div>,
    )
  }
  return rows
}

function Welcome({ room }: { room: Room }) {
  const { name, members } = room.definition.value
  const { busy, problem } = room.sync.value
  if (busy || problem) return null
  return (
    <Placeholder icon="comment-discussion" title={`This is the start of ${name}`}>
      {members.length > 0
        ? `Write to ${namesOf(room, members)} together, or type @ to ask just one of them.`
        : 'Nobody is here yet. Add members in the room’s settings.'}
    </Placeholder>
  )
}

/** Tells a screen reader of each turn once, when it has ended. */
function Announcer({ room }: { room: Room }) {
  const [since] = useState(room.log.state.peek().seq)
  const ended = room.log.entries.value.filter((entry) => entry.seq > since && entry.kind !== 'user').slice(-12)
  return (
    <div class="mu-sr-only" aria-live="polite">
      {ended.map((entry) => {
        if (entry.kind !== 'turn' && entry.kind !== 'post') return null
        const outcome = OUTCOME_WORDS[entry.kind === 'turn' ? entry.outcome : 'replied']
        return <p key={entry.seq}>{`${room.authorOf(entry)} ${outcome}. ${clip(entry.text, 500)}`}</p>
      })}
    </div>
  )
}
