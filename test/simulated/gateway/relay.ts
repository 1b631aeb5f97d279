import type { SimulatedHermes } from './hermes'
import { refusal } from './kinds/shared/owner'
import { type Caller, type Methods, type Params, RpcError } from './wire'

/**
 * Gives a strict or shared gateway its `bot_relay.*` methods. Written from upstream's
 * `tui_gateway/contracts/groups_bot_relay.py` and `gateway/session_bot.py`, never run against it.
 */
export function addRelay(hermes: SimulatedHermes) {
  const ownerOf = (profile = 'default') => (hermes.kind.name === 'shared' ? profile : 'default')
  /** On a shared gateway only the socket says whose outbox is meant. */
  const callerOf = (params: Params, { socket }: Caller) => {
    if (hermes.kind.name === 'shared' && 'profile' in params) throw refusal('invalid_params')
    return ownerOf(socket.profile)
  }
  const rosters = new Map<string, Params[]>()
  const replies: Params[] = []
  const senders = new Map<string, string>()
  let outbox: Params[] = []

  const methods: Methods = {
    'bot_relay.roster.sync': (params, caller) => {
      rosters.set(callerOf(params, caller), params.agents)
      return { count: params.agents.length }
    },
    'bot_relay.outbox.drain': (params, caller) => {
      const owner = callerOf(params, caller)
      const envelopes = outbox.filter(({ from_profile }) => ownerOf(from_profile) === owner)
      outbox = outbox.filter((envelope) => !envelopes.includes(envelope))
      return { envelopes }
    },
    'bot_relay.reply': ({ id, reply, error, ...params }, caller) => {
      if (senders.get(id) !== callerOf(params, caller)) throw new RpcError(4004, 'unknown envelope')
      replies.push({ id, reply, error })
      return { ok: true }
    },
  }
  Object.assign(hermes.methods, methods)

  return {
    replies,
    /** The bots on other machines that this profile can reach. */
    rosterOf: (profile: string) => rosters.get(ownerOf(profile)),

    /** What `message_agent` does for a bot on another machine. Gives the envelope's id. */
    send(sender: string, handle: string, text: string) {
      const target = rosters.get(ownerOf(sender))?.find((agent) => agent.handle === handle)
      if (!target) throw new Error(`${handle} is offline`)
      const id = `envelope-${senders.size + 1}`
      senders.set(id, ownerOf(sender))
      outbox.push({
        id,
        from_profile: sender,
        from_handle: sender,
        target_connection: target.connection_id,
        target_profile: target.profile,
        target_handle: handle,
        message: `Message from 🤖 ${sender} (@${sender}): ${text}`,
      })
      hermes.backend().broadcast('bot_relay.outbox.pending')
      return id
    },
  }
}
