import type { Params } from '../gateway/wire'
import { Atom } from './atom'

/** `host.state` */
export const createState = (profile: string, connectionId: string) => ({
  activeSessionId: new Atom<string | null>(null),
  focusedSessionId: new Atom<string | null>(null),
  focusedStoredSessionId: new Atom<string | null>(null),
  focusedSessionProfile: new Atom(profile),
  focusedSessionOwner: new Atom({ connectionId, profile }),
  focusedUsage: new Atom<Params | null>(null),
  profile: new Atom(profile),
  connectionId: new Atom(connectionId),
  gateway: new Atom('idle'),
  busy: new Atom(false),
  awaitingResponse: new Atom(false),
  busyBySession: new Atom<Record<string, boolean>>({}),
  cwd: new Atom('/home/user'),
  model: new Atom('fake-model'),
  viewport: new Atom({ width: 1280, height: 800, narrow: false }),
})

export type WindowState = ReturnType<typeof createState>
