import { useLayoutEffect, useRef } from 'preact/hooks'
import { messageOf } from '../../core/errors'
import { useAction } from '../../ui/action'
import { Button, IconButton } from '../../ui/button'
import { Icon } from '../../ui/icon'
import { onEnter } from '../../ui/keys'
import { Notice } from '../../ui/notice'
import { base64Of, pickFiles } from '../../ui/transfer'
import { addressees } from '../addressing'
import { MAX_FILES } from '../attachments'
import { FILE_LIMITS, MAX_FILE_MB } from '../draft'
import { STYLES } from '../engine/entries'
import type { Draft, Room } from '../room'
import { namesOf, STYLE_WORDS } from '../wording'
import { FileCard } from './file-cards'
import { MentionTextArea } from './mention-text-area'
import type { OpenRoom } from './open-room'
import './composer.css'

/** Past this, working out who is addressed would slow the typing. */
const PREVIEWED_LENGTH = 5000

export async function attachFiles(view: OpenRoom, picked: File[]): Promise<void> {
  const held = () => view.draft.current.peek().files
  const large = picked.find(({ size }) => size > MAX_FILE_MB * 1e6)
  const lacking = view.room.lacks('files')
  const empty = picked.find(({ size }) => size === 0)
  if (lacking) throw new Error(lacking)
  if (empty) throw new Error(`${empty.name} is empty, or is a folder.`)
  if (large || held().length + picked.length > MAX_FILES) {
    throw new Error(
      `${large ? `${large.name} is too large` : 'That is too many files'}. A message takes ${FILE_LIMITS}.`,
    )
  }
  const read = picked.map(async (file) => ({ name: file.name, mime: file.type, base64: await base64Of(file) }))
  const files = await Promise.all(read)
  view.write({ files: [...held(), ...files] })
}

export function Composer({ view }: { view: OpenRoom }) {
  const { room, draft } = view
  const field = useRef<HTMLTextAreaElement>(null)
  const current = draft.current.value
  const { text, files, quote, steer, style = room.definition.value.style } = current
  const empty = !text.trim() && files.length === 0
  const sending = useAction(() => view.send())
  const send = (): void => {
    if (!empty) sending.run()
    field.current?.focus()
  }
  const cancel = (): void => view.write({ quote: undefined, steer: undefined })
  useLayoutEffect(() => {
    const focus = () => field.current?.focus({ preventScroll: true })
    focus()
    // A tab that was behind can take the focus only once Desktop has drawn it.
    return view.focusWanted.on(() => {
      focus()
      if (document.activeElement !== field.current) room.services.clock.after(50, focus)
    })
  }, [])
  const styles = STYLES.map((one) => ({
    label: STYLE_WORDS[one][0],
    checked: one === style,
    disabled: room.lacks('styles'),
    run: () => view.write({ style: one === room.definition.peek().style ? undefined : one }),
  }))
  const context = steer
    ? `Steering ${room.bots.roster.titleOf(steer)}, who drops what it is doing and reads this next.`
    : quote && `Replying to ${room.authorOf(quote)}: ${quote.text.slice(0, 200)}`
  return (
    <>
      {sending.error && (
        <Notice tone="error" action={{ label: 'Retry', run: send }}>
          Not sent. {sending.error}
        </Notice>
      )}
      <div class="mu-composer">
        {context && (
          <div class="mu-composer-bar mu-row mu-muted">
            <Icon name={steer ? 'compass' : 'reply'} />
            <span class="mu-clip mu-grow">{context}</span>
            <IconButton icon="close" label={steer ? 'Cancel steering' : 'Cancel reply'} onClick={cancel} />
          </div>
        )}
        {files.length > 0 && (
          <div class="mu-chips">
            {files.map((file) => (
              <FileCard key={file} name={file.name} file={file}>
                <IconButton
                  icon="close"
                  label={`Remove ${file.name}`}
                  onClick={() => view.write({ files: files.filter((other) => other !== file) })}
                />
              </FileCard>
            ))}
          </div>
        )}
        <MentionTextArea
          ref={field}
          bots={room.bots}
          among={room.seated.value}
          rows={1}
          aria-label="Message the room"
          placeholder="Message the room, or @ a member"
          value={text}
          onValue={(typed) => {
            if (!text) room.prepare()
            draft.change({ text: typed })
          }}
          onKey={(event) => (event.key === 'Escape' ? cancel() : onEnter(send)(event))}
          onPaste={(event) => {
            // A spreadsheet offers a picture of the cells beside their text, and the text is what was meant.
            const data = event.clipboardData
            if (!data?.files.length || (data.types.includes('text/html') && data.getData('text/plain'))) return
            event.preventDefault()
            view.attempt(attachFiles(view, [...data.files]))
          }}
        />
        <div class="mu-composer-bar mu-row">
          <IconButton
            icon="add"
            label="Attach files"
            title={room.lacks('files') ?? `Attach ${FILE_LIMITS}`}
            disabled={!!room.lacks('files')}
            onClick={() => view.attempt(pickFiles().then((picked) => attachFiles(view, picked)))}
          />
          <Button
            kind="quiet"
            aria-label={`Style of this message: ${STYLE_WORDS[style][0]}`}
            aria-haspopup="menu"
            title={STYLE_WORDS[style][1]}
            onClick={(event) => room.services.overlays.menu(event.currentTarget, styles)}
          >
            {STYLE_WORDS[style][0]}
            <Icon name="chevron-down" />
          </Button>
          <span class="mu-clip mu-grow mu-muted">{!empty && audienceOf(room, current)}</span>
          {room.running.value && (
            <Button icon="debug-stop" onClick={() => view.press(room.stop())}>
              Stop
            </Button>
          )}
          <Button kind="primary" disabled={empty} busy={sending.busy} onClick={send}>
            Send
          </Button>
        </div>
      </div>
    </>
  )
}

/** Who would be asked if the draft were sent now. */
function audienceOf(room: Room, { text, style, quote, steer }: Draft): string {
  if (steer || text.length > PREVIEWED_LENGTH) return ''
  const definition = room.definition.value
  const message = { text, style: style ?? definition.style, quote }
  try {
    const { to } = addressees(message, definition, room.seated.value, room.userName.value)
    return `To ${namesOf(room, to) || 'nobody'}`
  } catch (error) {
    return messageOf(error)
  }
}
