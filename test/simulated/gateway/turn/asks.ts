import type { Backend } from '../backend'
import { until } from '../clock'
import type { LiveSession } from '../live-session'
import { hexId, type Params } from '../wire'
import type { Turn } from './turn'

const WAIT_SECONDS = { approval: 300, clarify: 3600, sudo: 120, secret: 300 }

export type AskKind = keyof typeof WAIT_SECONDS

export interface Ask {
  id: string
  /** Its id as a request from the server, on the kinds that send those. */
  serverId: string
  kind: AskKind
  session: LiveSession
  payload: Params
  /** The answers so far to a batch of questions, by `qid`. */
  answers: Record<string, string>
  settle(answer: unknown): void
}

/** The requests to the user that block a backend's turns. */
export class Asks {
  private readonly open = new Map<string, Ask>()

  constructor(private readonly backend: Backend) {}

  get(id: string) {
    return this.open.get(id)
  }

  byServerId(serverId: string) {
    return [...this.open.values()].find((ask) => ask.serverId === serverId)
  }

  of(session: LiveSession, kind?: AskKind) {
    return [...this.open.values()].filter((ask) => ask.session === session && (!kind || ask.kind === kind))
  }

  /** Gives the user's answer, or nothing if the wait ran out. */
  async ask(turn: Turn, kind: AskKind, fields: Params, via = turn.session): Promise<any> {
    const id = hexId(kind === 'approval' ? 32 : 8)
    let resolve!: (answer: unknown) => void
    const answered = new Promise((settle) => {
      resolve = settle
    })
    const settle = (answer: unknown) => {
      this.open.delete(id)
      resolve(answer)
    }
    const ask: Ask = {
      id,
      serverId: `srq-${hexId(12)}`,
      kind,
      session: via,
      payload: { ...fields, request_id: id },
      answers: {},
      settle,
    }
    this.open.set(id, ask)
    const { announceAsk } = this.backend.hermes.kind
    announceAsk(ask, 'opened')
    const cancelExpiry = this.backend.after(WAIT_SECONDS[kind] * 1000, () => settle(undefined))
    try {
      const answer = await until(answered, turn.signal)
      announceAsk(ask, answer === undefined ? 'expired' : 'answered')
      return answer
    } catch (error) {
      announceAsk(ask, 'interrupted')
      throw error
    } finally {
      cancelExpiry()
      this.open.delete(id)
    }
  }
}
