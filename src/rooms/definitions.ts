import { computed, effect, signal } from '@preact/signals'
import * as v from 'valibot'
import { botId, splitBotId } from '../bots/bot'
import type { Machine } from '../bots/machine'
import type { Roster } from '../bots/roster'
import { messageOf } from '../core/errors'
import { SharedRuns } from '../core/queue'
import type { Services } from '../host/services'
import type { Format } from '../storage/format'
import { Records } from '../storage/records'
import { type Definition, DefinitionSchema, fromGateway, supersedes, toGateway } from './definition'

/** `homes` are the connections whose `default` profile should hold a copy. */
const SavedSchema = v.object({ definition: DefinitionSchema, homes: v.array(v.string()) })
type Saved = v.InferOutput<typeof SavedSchema>
const FORMAT: Format<Saved> = { name: 'room', version: 1, schema: SavedSchema }

/**
 * Every room's definition. Each is saved on this computer first, and then copied to a gateway for other machines to
 * find, whenever that gateway can take it. So a room can be changed or deleted while its bots are offline.
 */
export class Definitions {
  private readonly saved = signal<ReadonlyMap<string, Saved>>(new Map())
  /** Deleted rooms included. */
  readonly all = computed(() => this.merge())
  /** What could not be read here, or copied to a gateway. */
  readonly problems = signal<Readonly<Record<string, string | undefined>>>({})
  readonly loaded: Promise<void>
  private readonly records: Records<Saved>
  private readonly copies = new SharedRuns<void>()

  constructor(
    private readonly services: Services,
    private readonly roster: Roster,
  ) {
    this.records = new Records(services.database, FORMAT)
    this.loaded = this.load()
    services.lifetime.add(
      services.windows.hear(FORMAT.name, () => void this.load()),
      effect(() => {
        for (const machine of roster.machines.value) {
          const able = machine.state.value.is === 'ready' && !machine.connection.lacks('profiles')
          if (able && this.owedTo(machine).length > 0) void this.copyTo(machine)
        }
      }),
    )
  }

  /** `change` is given the latest copy known, or `fallback` for a room that has none yet. */
  async save(fallback: Definition, change: (definition: Definition) => Partial<Definition>): Promise<void> {
    const { id } = fallback
    const saved = await this.records.update(id, (stored) => {
      const known = this.all.peek().get(id) ?? fallback
      const current = stored && supersedes(stored.definition, known) ? stored.definition : known
      if (current.deleted) throw new Error('This room has been deleted.')
      // Another machine's clock may be ahead of ours.
      const updatedAt = Math.max(this.services.clock.now(), current.updatedAt + 1)
      const definition = { ...current, ...change(current), updatedAt }
      const holders = this.roster.machines.peek().filter((machine) => this.storedOn(machine).has(id))
      const homes = [
        ...(stored?.homes ?? []),
        ...holders.map((machine) => machine.connection.id),
        ...homeOf(definition),
      ]
      return { definition, homes: [...new Set(homes)] }
    })
    this.saved.value = new Map(this.saved.peek()).set(id, saved)
    this.services.windows.tell(FORMAT.name)
  }

  private merge(): ReadonlyMap<string, Definition> {
    const all = new Map([...this.saved.value].map(([id, { definition }]) => [id, definition]))
    for (const machine of this.roster.machines.value) {
      for (const [id, definition] of this.storedOn(machine))
        if (supersedes(definition, all.get(id))) all.set(id, definition)
    }
    return all
  }

  private storedOn({ connection }: Machine): Map<string, Definition> {
    const rooms = this.roster.byId.value.get(botId(connection.id, 'default'))?.meta.own.rooms ?? {}
    const definitions = Object.values(rooms).flatMap((room) => fromGateway(room, connection.id) ?? [])
    return new Map(definitions.map((definition) => [definition.id, definition]))
  }

  private owedTo(machine: Machine): Definition[] {
    const stored = this.storedOn(machine)
    return [...this.saved.value.values()]
      .filter(
        ({ definition, homes }) =>
          homes.includes(machine.connection.id) && supersedes(definition, stored.get(definition.id)),
      )
      .map(({ definition }) => definition)
  }

  /** A failure is tried again after the next roster read. */
  private copyTo(machine: Machine): Promise<void> {
    const { id: connectionId, transport } = machine.connection
    return this.copies.run(connectionId, async () => {
      try {
        for (let saved: unknown; saved !== this.saved.peek(); ) {
          saved = this.saved.peek()
          const owed = this.owedTo(machine)
          await this.roster.updateMeta({ connectionId, profile: 'default' }, ({ own }) => {
            const newer = owed.filter((room) => supersedes(room, fromGateway(own.rooms?.[room.id], connectionId)))
            const copies = Object.fromEntries(newer.map((room) => [room.id, toGateway(room, connectionId)]))
            return { own: { rooms: { ...own.rooms, ...copies } } }
          })
        }
        this.report(connectionId)
      } catch (error) {
        this.report(connectionId, `Rooms are saved here, but not yet on ${transport.label}: ${messageOf(error)}`)
      }
    })
  }

  private async load(): Promise<void> {
    try {
      const records = [...(await this.records.all())]
      this.saved.value = new Map(records.flatMap(([id, saved]) => (saved instanceof Error ? [] : [[id, saved]])))
      this.report('', records.map(([, saved]) => saved).find((saved) => saved instanceof Error)?.message)
    } catch (error) {
      this.report('', messageOf(error))
    }
  }

  private report(source: string, problem?: string): void {
    if (this.problems.peek()[source] !== problem) this.problems.value = { ...this.problems.peek(), [source]: problem }
  }
}

/** On another gateway, this computer's bots would be mistaken for that reader's own, so a room with any lives here. */
function homeOf({ members }: Definition): string[] {
  const connections = members.map((member) => splitBotId(member).connectionId)
  return connections.includes('local') ? ['local'] : connections.slice(0, 1)
}
