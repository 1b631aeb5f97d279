import { useSignal, useSignalEffect } from '@preact/signals'
import { useLayoutEffect } from 'preact/hooks'
import { BotFace } from '../bots/bot-face'
import { Button } from '../ui/button'
import { Dialog } from '../ui/dialog'
import { TextInput } from '../ui/field'
import { Finder } from '../ui/finder'
import { Icon } from '../ui/icon'
import { onEnter } from '../ui/keys'
import { ListRow } from '../ui/list-row'
import { Notice } from '../ui/notice'
import { excerpt } from './excerpt'
import type { Hit, Results, Search } from './search'
import './search.css'

const PAGE = 10

export function SearchDialog({ search, close }: { search: Search; close(): void }) {
  const query = useSignal('')
  const limit = useSignal(PAGE)
  const results = useSignal<Results>({ words: [], sections: [] })
  useLayoutEffect(() => {
    void search.begin()
    return () => search.end()
  }, [search])
  useSignalEffect(() => {
    let wanted = true
    void search.version.value
    void search.find(query.value, limit.value).then((found) => wanted && (results.value = found))
    return () => {
      wanted = false
    }
  })
  const show = (hit?: Hit): void => {
    if (!hit) return
    close()
    hit.open()
  }
  /** Instead of the first row, which may still answer the query of a moment ago. */
  const showFirst = (event: Event): void => {
    event.stopPropagation()
    void search.find(query.value, 1).then(({ sections }) => show(sections[0]?.hits[0]))
  }
  const { words, sections } = results.value
  const { gaps } = search
  const nothing = words.length > 0 && sections.length === 0
  return (
    <Dialog title="Search" onClose={close} wide>
      <Finder>
        <TextInput
          aria-label="Search Muster"
          placeholder="Bots, routines, room messages, conversations"
          maxLength={200}
          onKeyDown={onEnter(showFirst)}
          value={query.value}
          onValue={(text) => {
            query.value = text
            limit.value = PAGE
          }}
        />
        <div class="mu-search mu-steady mu-stack">
          {sections.map(({ name, hits, more }) => (
            <section key={name} aria-label={name}>
              <h3 class="mu-label">{name}</h3>
              {hits.map((hit, place) => {
                const { bot, title, text, at } = hit
                const [before, match, after] = excerpt(text, words)
                return (
                  <ListRow
                    key={place}
                    title={title}
                    at={at}
                    mark={
                      bot ? <BotFace key={bot} bots={search.bots} id={bot} size={24} still /> : <Icon name="comment" />
                    }
                    open={() => show(hit)}
                  >
                    {before}
                    <mark>{match}</mark>
                    {after}
                  </ListRow>
                )
              })}
              {more && (
                <Button kind="quiet" onClick={() => (limit.value *= 3)}>
                  Show more
                </Button>
              )}
            </section>
          ))}
        </div>
      </Finder>
      <output class="mu-muted">
        {search.loading.value ? 'Still reading… ' : nothing && 'Nothing found. '}
        Of each bot’s 200 newest conversations, only titles and previews are searched.
      </output>
      {gaps.length > 0 && <Notice tone="warning">Not searched in full. {gaps.join(' ')}</Notice>}
    </Dialog>
  )
}
