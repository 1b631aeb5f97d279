import type { Services } from '../host/services'
import { Bots, PANE } from './bots'
import { BotsPane } from './pane/bots-pane'
import { installProfileEditing } from './profile/install'

export function installBots(services: Services): Bots {
  const { desktop, lifetime } = services
  const bots = new Bots(services)
  const view = () => <BotsPane bots={bots} />
  let removePane = (): void => {}
  lifetime.add(
    // Two tabs titled Bots could not be told apart.
    desktop.botModeOn.subscribe((on) => {
      removePane()
      removePane = desktop.surfaces.addPane({ id: PANE, title: on ? 'Muster' : 'Bots', side: 'sidebar', view })
    }),
  )
  installProfileEditing(bots)
  return bots
}
