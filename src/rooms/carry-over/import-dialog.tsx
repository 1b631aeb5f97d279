import { useSignal } from '@preact/signals'
import { plural } from '../../core/text'
import { useAction } from '../../ui/action'
import { Button } from '../../ui/button'
import { Dialog } from '../../ui/dialog'
import { Checkbox } from '../../ui/field'
import { Notice } from '../../ui/notice'
import type { ClassicRoom } from './classic-rooms'
import type { Importer } from './importer'

interface Props {
  importer: Importer
  offered: ClassicRoom[]
  close(): void
}

export function ImportDialog({ importer, offered, close }: Props) {
  const chosen = useSignal(offered)
  const submit = useAction(async () => {
    for (const room of chosen.value) await importer.import(room)
    await importer.decline(offered)
    close()
  })
  const choose = (room: ClassicRoom, on: boolean): void => {
    chosen.value = offered.filter((other) => (other === room ? on : chosen.value.includes(other)))
  }
  const footer = (
    <>
      <Button kind="quiet" onClick={close}>
        Cancel
      </Button>
      <Button kind="primary" type="submit" busy={submit.busy} disabled={chosen.value.length === 0}>
        Import
      </Button>
    </>
  )
  return (
    <Dialog title="Import from Bot Mode" onClose={close} onSubmit={submit.run} footer={footer}>
      <div class="mu-muted">
        {offered.length > 0
          ? 'Each room is copied with its members, messages and files. Bot Mode keeps its own, unchanged.'
          : 'Bot Mode has no messages that are not here already.'}
      </div>
      {offered.map((room) => (
        <Checkbox key={room.id} checked={chosen.value.includes(room)} onChange={(on) => choose(room, on)}>
          <bdi class="mu-clip mu-grow">{room.name}</bdi>
          <span class="mu-muted">
            {plural(room.members.length, 'bot')}, {plural(room.lines.length, 'message')}
          </span>
        </Checkbox>
      ))}
      {submit.error && <Notice tone="error">{submit.error}</Notice>}
    </Dialog>
  )
}
