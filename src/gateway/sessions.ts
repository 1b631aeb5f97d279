import * as v from 'valibot'
import type { Clock } from '../core/clock'
import { logFailure } from '../core/errors'
import { type Dispose, Lifetime } from '../core/lifetime'
import { KeyedQueue } from '../core/queue'
import { type ChatSummary, Summary } from './profile'
import { call, ifNoSuchSession } from './rpc'
import { type Place, Session } from './session'
import type { Transport } from './transport'

/** A hidden session that only Muster uses, such as a member's view of a room. It is made on first use. */
export interface PrivateConversation {
  title: string
  /** The end of the title that never changes. It finds the session after the rest has been renamed. */
  ending: string
}

/** A chat that the user may also have open. */
export interface OpenChat {
  id: string
  /** Desktop shows a chat from the bot's own backend, and knows nothing of a turn that runs on another. */
  ownBackend: boolean
}

export type Conversation = PrivateConversation | OpenChat

export interface Lease {
  session: Session
  release: Dispose
}

interface Loaded {
  session: Session
  conversation: Conversation
  users: number
  /** It is closed as soon as nobody uses it. */
  fleeting: boolean
  cancelClose?: Dispose
}

const LIST_LIMIT = 200
/** A loaded session answers sooner, and costs its backend about 10 MB. */
const LINGER_MS = 5 * 60_000

/** A profile's most recent stored sessions. With `title`, gateways that can look one up give only that. */
export async function listSessions(
  { kind, socket, profile }: Omit<Place, 'backend'>,
  title?: string,
  limit = LIST_LIMIT,
): Promise<ChatSummary[]> {
  const Listing = v.object({ sessions: v.array(Summary) })
  const lists = kind
    .listParams(title)
    .map((params) => call(socket, 'session.list', { ...params, profile, limit }, Listing))
  return (await Promise.all(lists)).flatMap(({ sessions }) => sessions)
}

/** Finds the session with this title, or makes it. Whoever loses a race to make it adopts the winner's. */
export async function createOrAdopt(place: Place, title: string): Promise<Session> {
  try {
    return new Session(place, await place.kind.createSession(place.socket, place.profile, title))
  } catch (error) {
    const adopted = await Session.resume(place, { title }).catch(logFailure(`No session to adopt as ${title}`))
    if (!adopted) throw error
    return adopted
  }
}

/** The sessions that Muster has loaded on one connection. */
export class Sessions {
  private readonly loaded = new Map<string, Loaded>()
  private readonly queue = new KeyedQueue()
  private readonly lifetime = new Lifetime()

  constructor(
    private readonly transport: Transport,
    private readonly clock: Clock,
  ) {
    this.lifetime.add(
      transport.onEvent((event) => {
        for (const { session } of this.loaded.values()) if (session.live === event.session_id) session.observe(event)
      }),
      transport.onReconnect(() => {
        for (const { session } of this.loaded.values()) session.stale = true
      }),
    )
  }

  has(profile: string, conversation: Conversation): boolean {
    return this.loaded.has(keyOf(profile, conversation))
  }

  /** `stored` is the session's id, where a turn already ran in it. */
  acquire(place: Place, conversation: Conversation, stored?: string): Promise<Lease> {
    const key = keyOf(place.profile, conversation)
    return this.queue.run(key, async () => {
      const known = this.loaded.get(key)
      if (known && known.session.backend !== place.backend) await this.close(key)
      // A chat left loaded here would miss what is said in it on the bot's own backend.
      const fleeting = 'id' in conversation
      const entry = this.loaded.get(key) ?? {
        session: await load(place, conversation, stored),
        conversation,
        users: 0,
        fleeting,
      }
      this.loaded.set(key, entry)
      entry.cancelClose?.()
      entry.users++
      const release = (): void => {
        if (--entry.users > 0) return
        entry.session.stale ||= place.backend !== this.transport.launchProfile
        const delay = entry.fleeting ? 0 : LINGER_MS
        const close = async (): Promise<unknown> => this.loaded.get(key)?.users === 0 && this.close(key)
        entry.cancelClose = this.clock.after(delay, () => void this.queue.run(key, close))
      }
      return { session: entry.session, release }
    })
  }

  /** Unloads a profile's sessions, so that they take up a change of its tools or do not outlive it. */
  async closeAll(profile: string): Promise<void> {
    const keys = [...this.loaded].filter(([, { session }]) => session.profile === profile).map(([key]) => key)
    await Promise.all(keys.map((key) => this.queue.run(key, () => this.close(key))))
  }

  /** Unloads the private conversations whose ending includes `part`, each as soon as no turn is using it. */
  forget(part: string): void {
    for (const [key, entry] of this.loaded) {
      if (!key.includes(part)) continue
      entry.fleeting = true
      if (entry.users === 0) void this.queue.run(key, () => this.close(key))
    }
  }

  /** A turn in progress is left running: the next Muster to load takes it up. */
  dispose(): void {
    for (const [key, { users }] of this.loaded) if (users === 0) void this.close(key)
    this.lifetime.dispose()
  }

  private async close(key: string): Promise<void> {
    const entry = this.loaded.get(key)
    if (!entry) return
    this.loaded.delete(key)
    entry.cancelClose?.()
    const { session, conversation } = entry
    // On the bot's own backend Desktop may be showing this very chat. Without a steady socket, closing could start a
    // backend that Desktop has since stopped; such a session is closed by its backend soon after the socket goes.
    if (('id' in conversation && session.backend === session.profile) || !session.socket.steady()) return
    await session.close()
  }
}

function keyOf(profile: string, conversation: Conversation): string {
  return `${profile} ${'id' in conversation ? conversation.id : conversation.ending}`
}

async function load(place: Place, conversation: Conversation, stored?: string): Promise<Session> {
  if ('id' in conversation) return Session.resume(place, { id: stored ?? conversation.id })
  if (stored) return Session.resume(place, { id: stored })
  const { title, ending } = conversation
  const titled = await Session.resume(place, { title }).catch(ifNoSuchSession)
  if (titled) return titled
  const renamed = (await listSessions(place)).find((summary) => summary.title.endsWith(ending))
  if (!renamed) return createOrAdopt(place, title)
  const session = await Session.resume(place, { id: renamed.id })
  await session.send('session.title', { title }).catch(logFailure('Could not rename a session'))
  return session
}
