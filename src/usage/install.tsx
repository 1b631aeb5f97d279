import type { Bots } from '../bots/bots'
import type { Rooms } from '../rooms/rooms'
import type { Routines } from '../routines/routines'
import { Dialog } from '../ui/dialog'
import { Usage } from './usage'
import { UsagePage } from './usage-page'

export function installUsage(bots: Bots, rooms: Rooms, routines: Routines): Usage {
  const { desktop, overlays } = bots.services
  const usage = new Usage(bots, rooms, routines)
  const page = () => <UsagePage usage={usage} />
  const open = (): void => {
    if (desktop.lacksRooms) {
      overlays.dialog((close) => (
        <Dialog title="Usage" onClose={close} wide>
          {page()}
        </Dialog>
      ))
    } else desktop.surfaces.openTab('usage', 'Usage', page)
  }
  desktop.surfaces.addCommand('usage', 'Usage', open, ['tokens', 'cost'])
  bots.extend({ paneMenu: () => [{ label: 'Usage', icon: 'graph', run: open }] })
  return usage
}
