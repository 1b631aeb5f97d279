import type { Bots } from '../bots/bots'
import { Inbox } from './inbox'

export function installInbox(bots: Bots): Inbox {
  return new Inbox(bots.services)
}
