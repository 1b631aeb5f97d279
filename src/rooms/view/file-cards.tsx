import { useSignal } from '@preact/signals'
import type { ComponentChildren } from 'preact'
import { useEffect, useMemo } from 'preact/hooks'
import { type BotId, splitBotId } from '../../bots/bot'
import { toDataUrl } from '../../core/data-url'
import { logFailure } from '../../core/errors'
import type { TurnFile } from '../../gateway/turn/types'
import { revealerFor } from '../../host/reveal'
import { IconButton } from '../../ui/button'
import { Icon } from '../../ui/icon'
import type { RoomFile } from '../engine/entries'
import type { OpenRoom } from './open-room'

const PICTURE = /^image\/(png|jpeg|gif|webp|bmp)$/

interface CardProps {
  name: string
  detail?: string
  /** The bytes, where they are at hand. A picture shows itself. */
  file?: TurnFile
  children?: ComponentChildren
}

export function FileCard({ name, detail, file, children }: CardProps) {
  // The composer is drawn at each keystroke, and a photo's address has millions of characters.
  const picture = useMemo(() => file && PICTURE.test(file.mime) && <img alt="" src={toDataUrl(file)} />, [file])
  return (
    <span class="mu-file mu-row">
      {picture || <Icon name="file" />}
      <span class="mu-grow mu-selectable" dir="ltr" title={detail}>
        <b class="mu-clip">{name}</b>
        <span class="mu-clip mu-muted">{detail}</span>
      </span>
      {children}
    </span>
  )
}

export function SentFile({ view, file }: { view: OpenRoom; file: RoomFile }) {
  const picture = useSignal<TurnFile | undefined>(undefined)
  useEffect(() => {
    if (!PICTURE.test(file.mime)) return
    view.room.attachments.read(file).then((read) => (picture.value = read), logFailure('Could not show a picture'))
  }, [])
  const size = file.size < 1e6 ? `${Math.ceil(file.size / 1e3)} kB` : `${(file.size / 1e6).toFixed(1)} MB`
  return <FileCard name={file.name} detail={size} file={picture.value} />
}

/** A file on the bot's machine. Muster never opens or fetches it: the path is only the bot's word. */
export function MadeFile({ view, bot, path }: { view: OpenRoom; bot: BotId; path: string }) {
  const reveal = revealerFor(view.room.services.desktop, splitBotId(bot).connectionId, path)
  return (
    <FileCard name={path.split(/[/\\]/).findLast(Boolean) ?? path} detail={path}>
      <IconButton icon="copy" label="Copy path" onClick={() => view.attempt(navigator.clipboard.writeText(path))} />
      {reveal && <IconButton icon="folder-opened" label="Show in folder" onClick={() => view.attempt(reveal())} />}
    </FileCard>
  )
}
