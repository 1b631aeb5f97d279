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
import { changed, type Definition, DefinitionSchema, fromGateway, merged, supersedes, toGateway } from './definition'

/** `homes` are the connections whose `default` profile should hold a copy. */
const SavedSchema = v.object({ definition: DefinitionSchema, homes: v.array(v.string()) })
type Saved = v.InferOutput<typeof SavedSchema>
export const ROOM_FORMAT: Format<Saved> = { name: 'room', version: 1, schema: SavedSchema }
const RETRY_MS = 30_000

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
  private cancelRetry = (): void => {}

  constructor(
    private readonly services: Services,
    private readonly roster: Roster,
  ) {
    this.records = new Records(services.database, ROOM_FORMAT)
    this.loaded = this.load()
    services.lifetime.add(
      services.windows.hear(ROOM_FORMAT.name, () => void this.load()),
      effect(this.copyAll),
    )
  }

  /** `change` is given the latest copy known, or `fallback` for a room that has none yet. */
  async save(fallback: Definition, change: (definition: Definition) => Partial<Definition>): Promise<void> {
    const { id } = fallback
    const saved = await this.records.update(id, (stored) => {
      const known = this.all.peek().get(id) ?? fallback
      const current = merged(known, stored?.definition)
      const edit = change(current)
      if (current.deleted && !edit.deleted) throw new Error('This room has been deleted.')
      const definition = changed(current, edit, this.services.clock.now())
      const holders = this.roster.machines.peek().filter((machine) => this.storedOn(machine).has(id))
      const homes = [
        ...(stored?.homes ?? []),
        ...holders.map((machine) => machine.connection.id),
        ...homeOf(definition),
      ]
      return { definition, homes: [...new Set(homes)] }
    })
    this.saved.value = new Map(this.saved.peek()).set(id, saved)
    this.services.windows.tell(ROOM_FORMAT.name)
  }

  delete(definition: Definition): Promise<void> {
    return this.save(definition, () => ({ deleted: true, purpose: '', notes: '', picture: undefined }))
  }

  /** For a room that was deleted elsewhere: it must stay deleted when that gateway is out of sight. */
  async keepDeleted(definition: Definition): Promise<void> {
    if (!this.saved.peek().get(definition.id)?.definition.deleted) await this.delete(definition)
  }

  private merge(): ReadonlyMap<string, Definition> {
    const all = new Map([...this.saved.value].map(([id, { definition }]) => [id, definition]))
    for (const machine of this.roster.machines.value) {
      for (const [id, definition] of this.storedOn(machine)) all.set(id, merged(definition, all.get(id)))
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

  private readonly copyAll = (): void => {
    for (const machine of this.roster.machines.value) {
      const able = machine.state.value.is === 'ready' && !machine.connection.lacks('profiles')
      if (!able) continue
      if (this.owedTo(machine).length > 0) void this.copyTo(machine)
      else this.report(machine.connection.id)
    }
  }

  private copyTo(machine: Machine): Promise<void> {
    const { id: connectionId, transport } = machine.connection
    return this.copies.run(connectionId, async () => {
      try {
        for (let saved: unknown; saved !== this.saved.peek(); ) {
          saved = this.saved.peek()
          const owed = this.owedTo(machine)
          await this.roster.updateMeta({ connectionId, profile: 'default' }, ({ own }) => {
            const rooms = { ...own.rooms }
            for (const room of owed) {
              const theirs = fromGateway(rooms[room.id], connectionId)
              if (supersedes(room, theirs)) rooms[room.id] = toGateway(merged(room, theirs), connectionId)
            }
            return { own: { rooms } }
          })
        }
        this.report(connectionId)
      } catch (error) {
        this.report(connectionId, `Rooms are saved here, but not yet on ${transport.label}: ${messageOf(error)}`)
        this.cancelRetry()
        this.cancelRetry = this.services.clock.after(RETRY_MS, this.copyAll)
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
function homeOf({ members, hosted }: Definition): string[] {
  // A gateway lists the rooms that it hosts.
  if (hosted) return []
  const connections = members.map((member) => splitBotId(member).connectionId)
  return connections.includes('local') ? ['local'] : connections.slice(0, 1)
}
