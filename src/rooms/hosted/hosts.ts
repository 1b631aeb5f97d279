import { effect, signal } from '@preact/signals'
import { type BotId, splitBotId } from '../../bots/bot'
import { PANE } from '../../bots/bots'
import { handleOf } from '../../bots/mentions'
import { repeat } from '../../core/clock'
import { messageOf } from '../../core/errors'
import { Lifetime } from '../../core/lifetime'
import { freshRuns } from '../../core/queue'
import { clip } from '../../core/text'
import type { Connection } from '../../gateway/connection'
import { HostedRooms, type Hosting, hostsByProfile, onHostedChange } from '../../gateway/hosted-rooms'
import type { Definition } from '../definition'
import type { Rooms } from '../rooms'
import { HostedRoom } from './hosted-room'
import { idOf, remember, settingsOf } from './listing'

const MAX_HOSTED_MEMBERS = 6
/** Not every gateway announces its changes. */
const LIST_MS = 55_000

interface Host {
  /** Null where the gateway hosts no rooms; absent until it has said. */
  hosting?: Hosting | null
  problem?: string
}

/** Finds the rooms that gateways host. It asks on connecting, on news of a change, and while the Bots pane shows. */
export class Hosts {
  readonly known = signal<Readonly<Record<string, Host | undefined>>>({})
  private readonly listings = new Map<string, () => Promise<void>>()

  constructor(private readonly rooms: Rooms) {}

  start(): void {
    const { roster, services } = this.rooms.bots
    services.lifetime.add(
      effect(() => {
        const watching = new Lifetime()
        for (const { connection, state } of roster.machines.value) {
          const list = freshRuns(() => this.list(connection))
          this.listings.set(connection.id, list)
          watching.add(
            state.subscribe(({ is }) => void (is === 'ready' && list())),
            // The gateway may have been updated while it was away.
            connection.transport.onReconnect(() => {
              this.learn(connection.id, {})
              void list()
            }),
            onHostedChange(connection.transport, (ids) => {
              const named = this.hostedOn(connection).filter(({ home }) => ids?.includes(home.room))
              for (const room of named) void room.catchUp()
              if (named.length !== ids?.length) void list()
            }),
          )
        }
        return watching.dispose
      }),
      effect(() => {
        if (!services.desktop.surfaces.paneVisible(PANE).value) return undefined
        // Another profile in front may have other rooms.
        services.desktop.front.profile.value
        return repeat(services.clock, () => {
          for (const { connection, state } of roster.machines.peek()) {
            if (state.peek().is === 'ready') void this.refresh(connection.id)
          }
          return LIST_MS
        })
      }),
    )
  }

  refresh(connectionId: string): Promise<void> | undefined {
    return this.listings.get(connectionId)?.()
  }

  /** Why these bots cannot have a hosted room. */
  whyNot(members: BotId[]): string | undefined {
    const { roster, services } = this.rooms.bots
    const [id = services.connections.all.value[0]?.id ?? '', ...others] = new Set(
      members.map((bot) => splitBotId(bot).connectionId),
    )
    const hermes = `Hermes (${services.connections.find(id)?.transport.label ?? id})`
    const { hosting } = this.known.value[id] ?? {}
    if (others.length > 0) return 'Its bots must all be on one machine.'
    if (hosting === undefined) return `${hermes} has not said whether it can host rooms.`
    if (!hosting) return `${hermes} is too old to host rooms. Run hermes update there.`
    if (!hosting.driver || !hosting.persistent_process) return `${hermes} has no gateway running that outlasts Desktop.`
    if (members.length > MAX_HOSTED_MEMBERS) return `A hosted room seats ${MAX_HOSTED_MEMBERS} bots at most.`
    const refused = members.find((bot) => hosting.seatable_profiles?.includes(splitBotId(bot).profile) === false)
    return refused && `${hermes} cannot seat ${roster.titleOf(refused)}.`
  }

  /** Makes the room on its gateway, and gives the settings to save for it. */
  async create(id: string, name: string, members: BotId[]): Promise<Partial<Definition>> {
    const reason = this.whyNot(members)
    if (reason) throw new Error(reason)
    const { roster, services } = this.rooms.bots
    const connection = services.connections.get(splitBotId(members[0] ?? '').connectionId)
    const seats = members.map((bot) => {
      const { profile } = splitBotId(bot)
      return { profile, handle: handleOf({ profile }), title: clip(roster.titleOf(bot), 100) }
    })
    const profile = connection.transport.launchProfile
    const row = await new HostedRooms(connection, profile).create(id, name, seats)
    return settingsOf(row, { connection: connection.id, profile })
  }

  private hostedOn({ id }: Connection): HostedRoom[] {
    return this.rooms.all
      .peek()
      .filter((room): room is HostedRoom => room instanceof HostedRoom && room.home.connection === id)
  }

  private learn(id: string, host: Host): void {
    this.known.value = { ...this.known.peek(), [id]: host }
  }

  private async list(connection: Connection): Promise<void> {
    const { id, transport } = connection
    let { hosting } = this.known.peek()[id] ?? {}
    if (hosting === null) return
    try {
      hosting = (await new HostedRooms(connection, transport.launchProfile).capabilities()) ?? null
      this.learn(id, { hosting, problem: this.known.peek()[id]?.problem })
      if (hosting) for (const profile of this.ownersOn(connection)) await this.listFor(connection, profile)
      this.learn(id, { hosting })
    } catch (error) {
      this.learn(id, {
        hosting,
        problem: `Could not check the rooms that ${transport.label} hosts: ${messageOf(error)}`,
      })
    }
  }

  /** Bot Mode gives a new room to whichever profile is in front. Asking every profile would cost a call each. */
  private ownersOn(connection: Connection): string[] {
    const { definitions, bots } = this.rooms
    const { front } = bots.services.desktop
    const { launchProfile } = connection.transport
    if (!hostsByProfile(connection)) return [launchProfile]
    const owners = [...definitions.all.value.values()].map(
      ({ hosted }) => hosted?.connection === connection.id && hosted.profile,
    )
    const inFront = front.connectionId.value === connection.id && front.profile.value
    const names = bots.roster.machine(connection.id)?.profiles.value?.map(({ name }) => name) ?? []
    return names.filter((name) => [launchProfile, inFront, ...owners].includes(name))
  }

  private async listFor(connection: Connection, profile: string): Promise<void> {
    const { definitions, byId, bots } = this.rooms
    const gateway = new HostedRooms(connection, profile)
    const rows = await gateway.list()
    for (const row of rows) {
      await remember(definitions, { connection: connection.id, profile }, row)
      const room = byId.peek().get(idOf(row))
      if (room instanceof HostedRoom) room.listed(row.latest_seq)
    }
    // Those deleted here, perhaps while the gateway was out of reach. A refusal must not hide the other rooms.
    for (const row of rows) {
      const { deleted, hosted } = definitions.all.peek().get(idOf(row)) ?? {}
      if (deleted && hosted && !row.disbanded_at) await gateway.end('disband', row.room_id, bots.services.newId())
    }
  }
}
