import type { Backend } from '../backend'
import type { LiveSession } from '../live-session'
import type { Socket } from '../socket'
import type { Ask } from '../turn/asks'
import type { Caller, GatewayEvent, Method, Methods, Params } from '../wire'

/** Where the common core behaves differently from one kind to the next. */
export interface Traits {
  /** A prompt sent to a busy session is folded into its turn. Otherwise it interrupts that turn. */
  redirects: boolean
  /** Queued texts run as one turn. */
  joinsQueue: boolean
  keepsFailedTurn: boolean
  autoContinue: boolean
  batchQuestions: boolean
  teachesMessaging: boolean
  /** What happens to a session 20 s after its socket went: closed if idle, closed even mid-turn, or nothing. */
  orphans: 'reaped' | 'interrupted' | 'kept'
  /** A bot on another's backend keeps its own `.env`, sandbox, shell and approvals. */
  keepsProfilesApart: boolean
  /** A pending approval makes the status `waiting`. */
  approvalsWait: boolean
  /** A session streams to every socket that attached, not only to the last. */
  manyViewers: boolean
  /** The live id is the stored id. */
  oneId: boolean
  /** One backend serves every profile. */
  oneBackend: boolean
  locksUiMeta: boolean
  /** `30m` repeats, `in 30m` runs once, and `deliver` is honoured. */
  laterCron: boolean
  ticksEveryProfile: boolean
}

export interface Kind {
  name: string
  version: string
  traits: Traits
  methods: Methods
  /** The event as this kind sends it, or nothing if it sends none. */
  shapeEvent(event: GatewayEvent, socket: Socket): GatewayEvent | undefined
  /** Tells the client that a request to the user began or ended. */
  announceAsk(ask: Ask, phase: 'opened' | 'answered' | 'expired' | 'interrupted'): void
  /** Rewrites a session's event once, before it goes to each socket. */
  sessionEvent?(event: GatewayEvent, session: LiveSession): GatewayEvent
  /** Picks up what the last backend left. */
  recover?(backend: Backend): void
  /** The `data` of a -32601. */
  unknownMethodData?: object
}

type Override = (inherited: Method, params: Params, caller: Caller) => unknown

/** Wraps some of another kind's methods. */
export function overriding(methods: Methods, overrides: Record<string, Override>): Methods {
  const wrapped = Object.entries(overrides).map(([name, override]): [string, Method] => [
    name,
    (params, caller) => override(methods[name]!, params, caller),
  ])
  return { ...methods, ...Object.fromEntries(wrapped) }
}
