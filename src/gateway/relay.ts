import * as v from 'valibot'
import type { Dispose } from '../core/lifetime'
import type { Connection } from './connection'
import { call, refusalOf, text, UNKNOWN_METHOD } from './rpc'
import type { Params } from './transport'

/**
 * Newer gateways put a bot's message for another machine in an outbox, for Desktop to carry.
 * Upstream: tui_gateway/contracts/groups_bot_relay.py.
 */

const Envelope = v.object({
  id: v.string(),
  from_profile: text,
  target_connection: text,
  target_profile: text,
  message: text,
})
export type Envelope = v.InferOutput<typeof Envelope>

export interface ForeignBot {
  profile: string
  handle: string
  connection_id: string
  connection_label: string
  title: string
  description: string
}

export function hasRelay(connection: Connection): boolean {
  return connection.detected.value?.teachesMessaging === 'tool'
}

/** A shared gateway keeps a list and an outbox for each profile. The others have one of each. */
export function outboxOwners(connection: Connection, profiles: string[]): string[] {
  return connection.detected.value?.servesByProfile ? profiles : [connection.transport.launchProfile]
}

/**
 * Undefined when the gateway turns out to have no relay. A shared gateway refuses `profile` here, so only the route can
 * name the outbox: gateway/session_bot.py, apps/desktop/src/plugins/hermes-bots/relay.ts.
 */
function relay<Schema extends v.GenericSchema>(
  connection: Connection,
  profile: string,
  verb: string,
  params: Params,
  schema: Schema,
) {
  const [owner = profile] = outboxOwners(connection, [profile])
  const socket = connection.transport.backend(owner) ?? connection.transport.main
  return call(socket, `bot_relay.${verb}`, params, schema).catch((error: unknown) => {
    if (refusalOf(error)?.code !== UNKNOWN_METHOD) throw error
    return undefined
  })
}

/** A bot that is left out counts as offline. */
export function listForeignBots(connection: Connection, profile: string, agents: ForeignBot[]): Promise<unknown> {
  return relay(connection, profile, 'roster.sync', { agents }, v.unknown())
}

/** Takes the messages out: no other window gets them. */
export async function takeOutbox(connection: Connection, profile: string): Promise<Envelope[]> {
  const taken = await relay(connection, profile, 'outbox.drain', {}, v.object({ envelopes: v.array(Envelope) }))
  return taken?.envelopes ?? []
}

export function answerEnvelope(
  connection: Connection,
  profile: string,
  id: string,
  answer: { reply?: string; error?: string },
): Promise<unknown> {
  return relay(connection, profile, 'reply', { id, ...answer }, v.unknown())
}

export function onOutbox({ transport }: Connection, listener: () => void): Dispose {
  return transport.onEvent(({ type }) => type === 'bot_relay.outbox.pending' && listener())
}
