import { computed, effect, untracked } from '@preact/signals'
import { botId } from '../bots/bot'
import { handleOf } from '../bots/mention-names'
import { logFailure, messageOf } from '../core/errors'
import { Lifetime } from '../core/lifetime'
import { freshRuns } from '../core/queue'
import type { Connection } from '../gateway/connection'
import {
  answerEnvelope,
  type Envelope,
  type ForeignBot,
  hasRelay,
  listForeignBots,
  onOutbox,
  outboxOwners,
  takeOutbox,
} from '../gateway/relay'
import type { Handoffs } from './handoffs'

/** One budget for all bots, so that a circle of any size ends. A message from the user renews it. */
const BUDGET = { messages: 20, withinMs: 3_600_000 }

/** Carries bots' messages between machines, as hand-offs. While Bot Mode is on, it does this itself. */
export function installRelay(handoffs: Handoffs): void {
  const { roster, services } = handoffs.bots
  const { desktop, lifetime, clock } = services
  let userSpokeAt = 0

  async function carry(connection: Connection, owner: string, envelope: Envelope): Promise<unknown> {
    const { id, message: text } = envelope
    try {
      const since = Math.max(userSpokeAt, clock.now() - BUDGET.withinMs)
      if (handoffs.all.peek().filter((old) => old.envelope && old.at >= since).length >= BUDGET.messages) {
        throw new Error(`Bots have sent ${BUDGET.messages} messages between machines unattended. Ask the user first.`)
      }
      const sender = botId(connection.id, envelope.from_profile || owner)
      const target = botId(envelope.target_connection, envelope.target_profile)
      const chat = roster.byId.peek().get(sender)?.chat?.id
      return await handoffs.add([{ sender, target, chat, text, envelope: id }])
    } catch (error) {
      return answerEnvelope(connection, owner, id, { error: messageOf(error) })
    }
  }

  function serve(connection: Connection, owners: string[], foreign: ForeignBot[], serving: Lifetime): void {
    const each = (what: string, task: (owner: string) => Promise<unknown>) =>
      freshRuns(async () => {
        for (const owner of owners) if (!serving.ended) await task(owner).catch(logFailure(what))
      })
    const introduce = each('Could not list bots for the relay', (owner) => listForeignBots(connection, owner, foreign))
    const collect = each('Could not carry messages between machines', async (owner) => {
      for (const envelope of await takeOutbox(connection, owner)) await carry(connection, owner, envelope)
    })
    const start = (): void => void introduce().then(collect)
    serving.add(
      connection.profiles.launch.hold(),
      onOutbox(connection, collect),
      connection.transport.onReconnect(start),
    )
    start()
  }

  /** As text, so that it changes only when the team does, and not with every message. */
  const plan = computed(() => {
    const ready = roster.machines.value.filter(({ state }) => state.value.is === 'ready').map((it) => it.connection)
    const relaying = desktop.botModeOn.value || roster.machines.value.length < 2 ? [] : ready.filter(hasRelay)
    const plans = relaying.map((connection): Plan => {
      const own = roster.bots.value.flatMap((bot) => (bot.connectionId === connection.id ? [bot.profile] : []))
      const foreign = roster.bots.value
        .filter((bot) => bot.connectionId !== connection.id && ready.includes(roster.connectionOf(bot)))
        .map((bot) => ({
          profile: bot.profile,
          handle: handleOf({ profile: bot.profile }),
          connection_id: bot.connectionId,
          connection_label: roster.connectionOf(bot).transport.label,
          title: bot.title,
          description: bot.details.description,
        }))
      return [connection.id, outboxOwners(connection, own), foreign]
    })
    return JSON.stringify(plans)
  })

  lifetime.add(
    desktop.composer.onSent(() => {
      userSpokeAt = clock.now()
    }),
    effect(() => {
      const serving = new Lifetime()
      for (const [id, owners, foreign] of JSON.parse(plan.value) as Plan[]) {
        untracked(() => serve(services.connections.get(id), owners, foreign, serving))
      }
      return serving.dispose
    }),
  )
}

type Plan = [connectionId: string, outboxOwners: string[], foreign: ForeignBot[]]
