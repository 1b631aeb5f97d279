import type { Bots } from '../bots/bots'
import type { Rooms } from '../rooms/rooms'
import type { RoomTabs } from '../rooms/view/tabs'
import type { Routines } from '../routines/routines'
import { oneDialog } from '../ui/one-dialog'
import { Search } from './search'
import { SearchDialog } from './search-dialog'

export function installSearch(bots: Bots, rooms: Rooms, tabs: RoomTabs, routines: Routines): Search {
  const { desktop, overlays } = bots.services
  const search = new Search(bots, rooms, tabs, routines)
  const open = oneDialog(overlays, (close) => <SearchDialog search={search} close={close} />)
  desktop.surfaces.addCommand('search', 'Search', open, ['find', 'messages'])
  bots.extend({ paneMenu: () => [{ label: 'Search everything', icon: 'search', run: open }] })
  return search
}
