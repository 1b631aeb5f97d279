import type { Bots } from '../bots'
import { showNewAgent } from './new-agent-dialog'

export function installProfileEditing(bots: Bots): void {
  bots.services.desktop.surfaces.addCommand('new-agent', 'Muster: New Agent', () => showNewAgent(bots), [
    'bot',
    'create',
  ])
}
