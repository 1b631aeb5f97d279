import { computed } from '@preact/signals'
import type { Bots } from '../bots/bots'
import type { Inbox } from '../inbox/inbox'
import { AgentsTalking } from './agents-talking'
import { Cards } from './cards'
import { startCourier } from './courier'
import { Handoffs } from './handoffs'
import { inboxItems } from './inbox-items'
import { watchMentions } from './mentioning'
import { installRelay } from './relay'
import { Teamwork } from './teamwork'
import { TeamworkDialog } from './teamwork-dialog'

export function installHandoffs(bots: Bots, inbox: Inbox): { handoffs: Handoffs; teamwork: Teamwork } {
  const { desktop, overlays } = bots.services
  const handoffs = new Handoffs(bots)
  const teamwork = new Teamwork(bots)
  startCourier(handoffs, inbox)
  const mentioning = watchMentions(handoffs)
  installRelay(handoffs)
  inbox.addSource(computed(() => inboxItems(handoffs)))

  const showTeamwork = () =>
    overlays.dialog((close) => <TeamworkDialog bots={bots} teamwork={teamwork} close={close} />)
  desktop.surfaces.addInline('hand-offs', 'composer.top', () => <Cards handoffs={handoffs} mentioning={mentioning} />)
  desktop.surfaces.addCommand('teamwork', 'Teamwork…', showTeamwork, ['bots', 'hand-off', 'mention'])
  bots.extend({
    paneMenu: () => [{ label: 'Teamwork…', icon: 'organization', run: showTeamwork }],
    botMenu: (bot) => [
      {
        label: 'Agents talking',
        icon: 'comment-discussion',
        run: () => overlays.dialog((close) => <AgentsTalking handoffs={handoffs} bot={bot} close={close} />),
      },
    ],
  })
  return { handoffs, teamwork }
}
