import { useSignal } from '@preact/signals'
import { plural } from '../../core/text'
import { Checkbox } from '../../ui/field'
import { FormDialog } from '../../ui/form-dialog'
import type { ClassicRoom } from './classic-rooms'
import type { Importer } from './importer'

interface Props {
  importer: Importer
  offered: ClassicRoom[]
  close(): void
}

export function ImportDialog({ importer, offered, close }: Props) {
  const chosen = useSignal(offered)
  const submit = async (): Promise<void> => {
    for (const room of chosen.value) await importer.import(room)
    await importer.decline(offered)
  }
  const choose = (room: ClassicRoom, on: boolean): void => {
    chosen.value = offered.filter((other) => (other === room ? on : chosen.value.includes(other)))
  }
  return (
    <FormDialog
      title="Import from Bot Mode"
      action="Import"
      disabled={chosen.value.length === 0}
      submit={submit}
      close={close}
    >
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
    </FormDialog>
  )
}
