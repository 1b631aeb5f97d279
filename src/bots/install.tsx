import type { Services } from '../host/services'
import { Bots, PANE } from './bots'
import { BotsPane } from './pane/bots-pane'
import { PaneModel } from './pane/pane-model'
import { showGoToBot, startFresh } from './pane/sessions'
import { installProfileEditing } from './profile/install'

export function installBots(services: Services): Bots {
  const { desktop, lifetime } = services
  const bots = new Bots(services)
  const pane = new PaneModel(bots)
  const view = () => <BotsPane pane={pane} />
  let removePane = (): void => {}
  lifetime.add(
    // Two tabs titled Bots could not be told apart.
    desktop.botModeOn.subscribe((on) => {
      removePane()
      removePane = desktop.surfaces.addPane({ id: PANE, title: on ? 'Muster' : 'Bots', side: 'sidebar', view })
    }),
  )
  desktop.surfaces.addCommand('go-to-bot', 'Go to bot…', () => showGoToBot(bots), ['agent', 'chat', 'open'])
  // Desktop would leave the Bot Chat for a blank draft, which no row leads back to.
  bots.chats.window.onReset(() => {
    const bot = bots.roster.byId.peek().get(bots.chats.current.peek() ?? '')
    return bot && (startFresh(bots, bot) ? 'taken' : 'refused')
  })
  installProfileEditing(bots)
  return bots
}
