import type { Desktop } from './desktop'
import type { Host, Route } from './sdk'

interface Deleting extends Host {
  deleteProfile?(profile: string | Route): Promise<void>
}

/**
 * Desktop's own way of deleting stops the profile's backend and keeps it from starting again. Resolves to false where
 * that cannot be aimed at this connection; the profile's chat is then off the screen, ready for another way.
 */
export async function deleteInDesktop(desktop: Desktop, connectionId: string, profile: string): Promise<boolean> {
  const { front } = desktop
  const host: Deleting = desktop.host
  const route = desktop.routeTo({ connectionId, profile })
  // Desktop 0.20.4 takes only a name, which could be that of a bot on another machine.
  const inFront = front.connectionId.peek() === connectionId
  const able = host.deleteProfile && (route || (inFront && connectionId === front.primaryId.peek()))
  const showing = inFront && front.profile.peek() === profile
  if (able) await host.deleteProfile?.(route || profile)
  else if (showing) await host.ensureAgent?.(connectionId, 'default')
  // Desktop would leave the chat on screen.
  if (showing) host.newChat?.('default')
  return Boolean(able)
}
