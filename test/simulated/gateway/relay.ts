import type { SimulatedHermes } from './hermes'
import { type Methods, type Params, RpcError } from './wire'

/**
 * Gives a strict or shared gateway its `bot_relay.*` methods. Written from upstream's
 * `tui_gateway/contracts/groups_bot_relay.py`, never run against it.
 */
export function addRelay(hermes: SimulatedHermes) {
  const ownerOf = (profile = 'default') => (hermes.kind.name === 'shared' ? profile : 'default')
  const rosters = new Map<string, Params[]>()
  const replies: Params[] = []
  const senders = new Map<string, string>()
  let outbox: Params[] = []

  const methods: Methods = {
    'bot_relay.roster.sync': ({ profile, agents }) => {
      rosters.set(ownerOf(profile), agents)
      return { count: agents.length }
    },
    'bot_relay.outbox.drain': ({ profile }) => {
      const envelopes = outbox.filter(({ from_profile }) => ownerOf(from_profile) === ownerOf(profile))
      outbox = outbox.filter((envelope) => !envelopes.includes(envelope))
      return { envelopes }
    },
    'bot_relay.reply': ({ profile, id, reply, error }) => {
      if (senders.get(id) !== ownerOf(profile)) throw new RpcError(4004, 'unknown envelope')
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
