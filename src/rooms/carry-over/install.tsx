import { computed, signal, untracked } from '@preact/signals'
import { messageOf } from '../../core/errors'
import { plural } from '../../core/text'
import { Notice } from '../../ui/notice'
import type { Room } from '../room'
import type { Rooms } from '../rooms'
import { type ClassicRoom, mirrorOn } from './classic-rooms'
import { ImportDialog } from './import-dialog'
import { Importer } from './importer'

const LABEL = 'Import rooms from Bot Mode…'
const UNREADABLE = 'Could not read Bot Mode’s rooms'

export function installCarryOver(rooms: Rooms): void {
  const { desktop, overlays } = rooms.bots.services
  const importer = new Importer(rooms)
  const loaded = signal(false)
  void Promise.all([rooms.ready, importer.done.loaded]).then(() => (loaded.value = true))

  const open = (): void => {
    try {
      const offered = importer.pending()
      overlays.dialog((close) => <ImportDialog importer={importer} offered={offered} close={close} />)
    } catch (error) {
      desktop.reportFailure(UNREADABLE)(error)
    }
  }
  // Until the bots are known, a room would be imported without its members.
  const ready = computed(() => loaded.value && !desktop.lacksRooms && rooms.bots.roster.bots.value.length > 0)
  // Bot Mode's storage can hold megabytes, so it is not read again for every change of the roster.
  const mirrors = computed(() => JSON.stringify(rooms.bots.roster.bots.value.flatMap((bot) => mirrorOn(bot) ?? [])))
  const unanswered = computed((): ClassicRoom[] | Error => {
    const answered = importer.done.value.value
    mirrors.value
    try {
      return ready.value ? untracked(() => importer.pending()).filter(({ id }) => !answered[id]) : []
    } catch (error) {
      return new Error(`${UNREADABLE}: ${messageOf(error)}`)
    }
  })

  function Section() {
    const offer = unanswered.value
    if (offer instanceof Error) return <Notice tone="warning">{offer.message}</Notice>
    if (offer.length === 0) return null
    const decline = (): void => void importer.decline(offer).catch(desktop.reportFailure('Could not dismiss this'))
    return (
      <Notice tone="info" action={{ label: 'Import…', run: open }} onDismiss={decline}>
        Bot Mode has {plural(offer.length, 'room')} with history.
      </Notice>
    )
  }

  rooms.bots.extend({ Section, paneMenu: () => [{ label: LABEL, run: open, disabled: desktop.lacksRooms }] })
  rooms.extend({ AboveLog: SyncNotice })
  if (!desktop.lacksRooms) desktop.surfaces.addCommand('import-bot-mode', LABEL, open, ['group', 'history'])
}

/** Says when the log may be incomplete, so that a room that could not be read is never taken for an empty one. */
function SyncNotice({ room }: { room: Room }) {
  const { busy, problem } = room.sync.value
  if (problem) {
    return (
      <Notice tone="warning" action={{ label: 'Retry', run: () => void room.catchUp(true) }}>
        This room may be missing messages. {problem}
      </Notice>
    )
  }
  return busy && room.log.state.value.seq === 0 ? <Notice tone="info">Looking for this room’s history…</Notice> : null
}
