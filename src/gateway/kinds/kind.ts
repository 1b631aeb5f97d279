import type { Profile } from '../profile'
import type { Session } from '../session'
import type { Snapshot } from '../snapshot'
import type { Params, Socket, Transport } from '../transport'
import type { Answer, TurnFile, UserRequest, Whereabouts } from '../turn/types'

/** What features may ask of a connection. They never compare versions. */
export interface Abilities {
  /** Create and edit profiles, and keep looks, groups and rooms on them. */
  profiles: boolean
}

/** A session by its stored id or by its exact title. */
export type SessionKey = { id: string } | { title: string }

/** One prompt on its way through a gateway. */
export interface Prompt {
  /** Appears in `text` and nowhere else in the conversation: it is how the reply is tied to the prompt. */
  ref: string
  text: string
  files: TurnFile[]
  /** The gateway's own id for it, on kinds that give one, once it is known. */
  admission?: string
}

/** Everything that differs between generations of the gateway. */
export interface Kind {
  /** For diagnostics. Code asks for one of the traits below instead. */
  name: 'older' | 'classic' | 'strict' | 'shared'
  can: Abilities
  /** Whether a bot that is like the launch profile may run on its backend. Otherwise each goes by its own route. */
  sharesWhenAlike: boolean
  /** Whether one process gives each profile's sessions that profile's own sandbox, secrets and approval rules. */
  keepsProfilesApart: boolean
  /** Whether a profile's stored sessions can be listed without starting its backend. */
  listsAnyProfile: boolean
  /** Whether every approval and question arrives as an event. If not, a turn that runs a tool has to ask. */
  announcesRequests: boolean
  /** Whether `cron.manage` acts on the profile that it is given, and lists paused jobs. If not, only the CLI does. */
  scopesCron: boolean
  /** Whether the running backend fires every profile's routines, and can deliver their results to a Bot Chat. */
  runsEveryRoutine: boolean
  /** How Hermes itself teaches a Bot Chat to reach other bots: not at all, by a CLI command, or with a tool. */
  teachesMessaging: 'no' | 'cli' | 'tool'
  /** Whether hosted rooms and outboxes are kept for each profile, and only a profile's own route is sure to reach it. */
  servesByProfile: boolean
  /** Whether several sockets can follow one session. If not, resuming it takes its stream from whoever had it. */
  sharesStreams: boolean
  /** Whether `shell.exec` works outside a session. */
  hasShell: boolean
  /** Whether the list of profiles gives each one's model. */
  listsModels: boolean
  /** Whether the session of a routine's run has the job's id in its own. */
  namesJobInRun: boolean
  takesPicturesByPath: boolean
  /** Whether `enabled_toolsets` is stored but not obeyed, so that a loaded session must be made to read its tools anew. */
  ignoresToolsetPin: boolean
  /** `pins` names each profile's Bot Chat. Without it, chats are left out, which is much quicker. */
  listProfiles(transport: Transport, pins?: Record<string, string>): Promise<Profile[]>
  /** One `session.list` call for each. */
  listParams(title?: string): Params[]
  resumeParams(key: SessionKey): Params
  /** Makes a hidden session that is stored under `title` at once, with no model call. */
  createSession(socket: Socket, profile: string, title: string): Promise<Snapshot>
  closeSession(session: Session): Promise<unknown>
  /** Later gateways rename a Bot Chat only once it is no longer hidden: hermes_state_titles.py. */
  renameBotChat(session: Session, title: string): Promise<unknown>
  /** Resolves to whether the prompt began to run at once, so that the events that follow are its own. */
  submit(session: Session, prompt: Prompt): Promise<boolean>
  locate(session: Session, prompt: Prompt, snapshot: Snapshot): Promise<Whereabouts>
  interrupt(session: Session, prompt: Prompt): Promise<unknown>
  /** What a chat that Desktop runs is waiting for, without disturbing it. `known` is what events have announced. */
  peekRequests(session: Session, known: UserRequest[]): Promise<UserRequest[]>
  answer(session: Session, request: UserRequest, answer: Answer): Promise<unknown>
}
