import type { Bots } from '../bots/bots'
import { Button } from '../ui/button'
import { oneDialog } from '../ui/one-dialog'
import { listChats } from './chat-source'
import { Inbox } from './inbox'
import { InboxDialog } from './inbox-dialog'
import { type Notifications, startNotifying } from './notifications'
import './inbox.css'

export function installInbox(bots: Bots): Inbox {
  const { desktop, overlays } = bots.services
  const inbox = new Inbox(bots.services)
  const drafts = new Map<string, string>()
  const open = oneDialog(overlays, (close) => (
    <InboxDialog {...{ bots, inbox, notifications, failures, drafts, close }} />
  ))
  const notifications: Notifications = startNotifying(bots, inbox, open)
  const failures = listChats(bots, inbox)

  const Status = () => {
    const working = bots.activity.working.value.size
    const waiting = inbox.items.value.length
    const label = `Inbox: ${working} working, ${waiting} waiting`
    return (
      <Button class="mu-inbox-status" kind="quiet" icon="inbox" aria-label={label} title={label} onClick={open}>
        {working > 0 && <span>{working} working </span>}
        {waiting > 0 && <b>{waiting} waiting</b>}
      </Button>
    )
  }
  desktop.surfaces.addInline('inbox', 'statusBar.right', Status)
  desktop.surfaces.addCommand('inbox', 'Open inbox', open, ['approvals', 'waiting', 'notifications'])
  // Ctrl+Shift+I opens Desktop's developer tools.
  desktop.surfaces.addKeybind('inbox', 'Open inbox', 'mod+shift+y', open)
  bots.extend({ paneMenu: () => [{ label: 'Inbox', icon: 'inbox', run: open }] })
  return inbox
}
