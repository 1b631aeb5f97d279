import { useComputed } from '@preact/signals'
import { useLayoutEffect, useRef } from 'preact/hooks'
import { plural } from '../../core/text'
import { Boundary } from '../../ui/boundary'
import { Button, IconButton } from '../../ui/button'
import { TextInput } from '../../ui/field'
import { isComposing } from '../../ui/keys'
import { Placeholder } from '../../ui/notice'
import { showNewAgent } from '../profile/new-agent-dialog'
import { ActiveNow } from './active-now'
import { paneMenu } from './menus'
import { Notices } from './notices'
import type { PaneModel } from './pane-model'
import { RosterList } from './roster-list'
import './bots-pane.css'

const SEARCH = 'Search bots and rooms'

export function BotsPane({ pane }: { pane: PaneModel }) {
  const { bots } = pane
  const body = useRef<HTMLDivElement>(null)
  const search = pane.search.value
  const filter = pane.filter.value
  // Looking at the scroll position would lay the page out, so it is set only when the list has been scrolled.
  const scrolled = useRef(false)
  useLayoutEffect(() => {
    if (scrolled.current) body.current?.scrollTo(0, 0)
    scrolled.current = false
  }, [search, filter])

  const onKeyDown = (event: KeyboardEvent): void => {
    if (isComposing(event)) return
    const first = pane.items.peek().find((item) => item.bot)?.bot
    if (event.key === 'ArrowDown')
      body.current?.querySelector<HTMLElement>(first ? '.mu-roster [tabindex="0"]' : 'button')?.focus()
    else if (event.key === 'Enter' && search && first) void bots.chats.open(first)
    else if (event.key === 'Escape' && pane.typed.peek()) pane.typed.value = ''
    else return
    event.preventDefault()
    event.stopPropagation()
  }
  return (
    <div class="mu-pane" onPointerMove={pane.aim.moved} onDragOverCapture={pane.aim.moved}>
      <div class="mu-pane-head mu-row">
        <TextInput
          aria-label={SEARCH}
          placeholder={SEARCH}
          value={pane.typed.value}
          onValue={(text) => (pane.typed.value = text)}
          onKeyDown={onKeyDown}
          onFocus={() => pane.prepareSearch()}
        />
        <IconButton icon="add" label="New Agent" onClick={() => showNewAgent(bots)} />
        <IconButton
          icon="ellipsis"
          label="Filter, order and more"
          onClick={(event) => bots.services.overlays.menu(event.currentTarget, paneMenu(pane))}
        />
      </div>
      <Notices pane={pane} />
      {filter ? (
        <div class="mu-active">
          <Button icon="close" title="Show everything" onClick={() => (pane.filter.value = undefined)}>
            Showing: {filter.label}
          </Button>
        </div>
      ) : (
        <ActiveNow pane={pane} />
      )}
      <div ref={body} class="mu-pane-body" onScroll={() => (scrolled.current = true)}>
        {(!filter || filter === pane.filters.rooms) &&
          bots.extensions.value.map(
            ({ Section }) =>
              Section && (
                <Boundary key={Section}>
                  <Section search={search} />
                </Boundary>
              ),
          )}
        <RosterList pane={pane} />
        <ListEnd pane={pane} />
      </div>
    </div>
  )
}

/** Says why the list is empty or short, and what to do next. */
function ListEnd({ pane }: { pane: PaneModel }) {
  const { bots, filters } = pane
  const { roster, extensions, services } = bots
  const count = roster.bots.value.length
  const hidden = useComputed(() => roster.bots.value.filter(filters.hidden.keeps).length).value
  if (count === 0) {
    const isLoading = roster.machines.value.every((machine) => machine.state.value.is === 'loading')
    return isLoading && !services.desktop.registry.problem.value ? (
      <Placeholder icon="loading" title="Loading your bots">
        They appear as soon as Hermes has started.
      </Placeholder>
    ) : null
  }
  if (pane.narrowed.value) {
    const clear = (): void => {
      pane.typed.value = ''
      pane.filter.value = undefined
    }
    return pane.items.value.length === 0 && pane.filter.value !== filters.rooms ? (
      <Placeholder icon="search" title="No bot matches" action={{ label: 'Show everything', run: clear }} />
    ) : null
  }
  return (
    <>
      {hidden > 0 && (
        <Button kind="quiet" icon="eye-closed" onClick={() => (pane.filter.value = filters.hidden)}>
          {plural(hidden, 'hidden bot')}
        </Button>
      )}
      {count === 1 && (
        <>
          <Placeholder
            icon="person-add"
            title="Build your team"
            action={{ label: 'New Agent', run: () => showNewAgent(bots) }}
          >
            Each bot has its own chat, face and memory.
          </Placeholder>
          {extensions.value.map(({ Welcome }) => Welcome && <Welcome key={Welcome} />)}
        </>
      )}
    </>
  )
}
