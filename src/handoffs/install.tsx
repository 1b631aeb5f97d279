import type { Bots } from '../bots/bots'
import type { Inbox } from '../inbox/inbox'

export function installHandoffs(_bots: Bots, _inbox: Inbox): void {}
