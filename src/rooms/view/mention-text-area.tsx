import { useSignal } from '@preact/signals'
import type { ComponentProps } from 'preact'
import { useLayoutEffect, useRef } from 'preact/hooks'
import { BotFace } from '../../bots/bot-face'
import type { Bots } from '../../bots/bots'
import { type Completion, completeMention, type Mentionable } from '../../bots/mentions'
import { directionOf } from '../../ui/direction'
import { TextArea } from '../../ui/field'
import { isComposing } from '../../ui/keys'
import { useUniqueId } from '../../ui/unique-id'
import './mention-text-area.css'

type MentionProps = Omit<ComponentProps<typeof TextArea>, 'onKeyDown'> & {
  bots: Bots
  /** Keep the array the same for as long as they are. */
  among: readonly Mentionable[]
  /** Gets the keys that neither the list nor an input method has taken. */
  onKey?(event: KeyboardEvent): void
}

/** A text area that offers bots after an @. */
export function MentionTextArea({ bots, among, onKey, onValue, ...rest }: MentionProps) {
  const id = useUniqueId()
  const offer = useSignal<Completion | undefined>(undefined)
  const chosen = useSignal(0)
  const frame = useRef<HTMLDivElement>(null)
  const matches = offer.value?.matches ?? []
  const field = () => frame.current?.querySelector('textarea')
  const close = (): void => void (offer.value = undefined)

  const look = (): void => {
    const { value = '', selectionEnd = 0 } = field() ?? {}
    offer.value = completeMention(value, selectionEnd, among)
    chosen.value = 0
  }
  const pick = (insert: string): void => {
    const area = field()
    if (!area || !offer.value) return
    area.setRangeText(`${insert} `, offer.value.start, area.selectionEnd, 'end')
    onValue(area.value)
    close()
  }
  const onKeyDown = (event: KeyboardEvent): void => {
    if (isComposing(event)) return
    const { key } = event
    const match = matches[chosen.value]
    const step = key === 'ArrowDown' ? 1 : key === 'ArrowUp' ? matches.length - 1 : undefined
    const picks = (key === 'Enter' || key === 'Tab') && !event.shiftKey
    if (/^(Arrow(Left|Right)|Home|End|Page)/.test(key)) close()
    if (!match || (step === undefined && !picks && key !== 'Escape')) {
      onKey?.(event)
      return
    }
    event.preventDefault()
    if (picks) pick(match.insert)
    else if (step === undefined) close()
    else chosen.value = (chosen.value + step) % matches.length
  }
  useLayoutEffect(() => {
    frame.current?.querySelector('[aria-selected=true]')?.scrollIntoView({ block: 'nearest' })
  }, [chosen.value])

  const open = matches.length > 0
  return (
    <div ref={frame} class="mu-mentions">
      {open && (
        <div id={id} role="listbox" aria-label="Members to mention">
          {matches.map(({ id: bot, insert }, at) => (
            <div
              key={bot}
              id={`${id}-${at}`}
              role="option"
              tabIndex={-1}
              class="mu-row"
              aria-selected={at === chosen.value}
              onMouseDown={(event) => {
                event.preventDefault()
                pick(insert)
              }}
            >
              <BotFace bots={bots} id={bot} size={18} still />
              <span class="mu-clip">{bots.roster.titleOf(bot)}</span>
              <span class="mu-clip mu-muted">{insert}</span>
            </div>
          ))}
        </div>
      )}
      <TextArea
        {...rest}
        dir={directionOf(rest.value)}
        aria-autocomplete="list"
        aria-controls={open ? id : undefined}
        aria-activedescendant={open ? `${id}-${chosen.value}` : undefined}
        onValue={(text) => {
          onValue(text)
          look()
        }}
        onKeyDown={onKeyDown}
        onClick={close}
        onBlur={close}
      />
    </div>
  )
}
