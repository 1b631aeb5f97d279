import { computed, effect, signal, untracked } from '@preact/signals'
import * as v from 'valibot'
import type { BotId } from '../bots/bot'
import type { Bots } from '../bots/bots'
import { sameData } from '../core/data'
import { logFailure } from '../core/errors'
import { Emitter } from '../core/lifetime'
import { oneLine } from '../core/text'
import { Records } from '../storage/records'
import { StoredValue } from '../storage/stored-value'
import { LENGTHS } from './carry-over/catch-up'
import { blankDefinition, type Definition } from './definition'
import { Definitions } from './definitions'
import type { RoomExtension } from './extension'
import { HostedRoom } from './hosted/hosted-room'
import { Hosts } from './hosted/hosts'
import { Room } from './room'
import { listRooms } from './room-list'
import { checkSettings } from './settings'

/** Every room. Each has its model whether or not it is on screen, so that a run goes on behind a closed tab. */
export class Rooms {
  readonly all = signal<readonly Room[]>([])
  readonly byId = computed(() => new Map(this.all.value.map((room) => [room.id, room])))
  readonly definitions: Definitions
  /** What bots call the user, beside `@user`. */
  readonly userName: StoredValue<string>
  /** Settles once the rooms that this computer knows are in `all`. */
  readonly ready: Promise<void>
  readonly extensions = signal<readonly RoomExtension[]>([])
  readonly removed = new Emitter<Room>()
  readonly hosts = new Hosts(this)

  constructor(readonly bots: Bots) {
    const { services } = bots
    this.definitions = new Definitions(services, bots.roster)
    this.userName = new StoredValue(services, { name: 'user name', version: 1, schema: v.string() }, '')
    this.ready = this.start()
    services.lifetime.add(
      () => this.all.peek().forEach((room) => void room.lifetime.dispose()),
      bots.deleted.on((bot) => this.unseat(bot)),
    )
  }

  extend(extension: RoomExtension): void {
    this.extensions.value = [...this.extensions.peek(), extension]
  }

  ofGroup(groupId: string): Room | undefined {
    return this.all.value.find((room) => room.definition.value.group === groupId)
  }

  async create(settings: Pick<Definition, 'name' | 'members'> & Partial<Definition>): Promise<Room> {
    const name = oneLine(settings.name)
    const members = [...new Set(settings.members)]
    checkSettings({ name, members })
    await this.ready
    const blank = blankDefinition(settings.id ?? this.bots.services.newId())
    const hosted = settings.hosted && (await this.hosts.create(blank.id, name, members))
    // A hosted room's purpose and notes are the gateway's to keep.
    await this.definitions.save(blank, () =>
      hosted ? { picture: settings.picture, ...hosted } : { ...settings, name, members },
    )
    const room = this.byId.peek().get(blank.id)
    if (!room) throw new Error('The room was saved, but could not be opened.')
    room.caughtUp = true
    if (hosted) {
      const { purpose = '', notes = '' } = settings
      const failed = this.bots.services.desktop.reportFailure('The room was made without its purpose and notes')
      await room.configure({ purpose, notes }).catch(failed)
    }
    return room
  }

  /** Deletes the room and its log, here and on every machine. Its bots stay. */
  async delete(room: Room): Promise<void> {
    const definition = room.definition.peek()
    if (!definition.hosted) await room.stop().catch(logFailure('Could not record the stop'))
    await this.definitions.delete(definition)
    // A gateway that is out of reach disbands it when it is next listed.
    if (definition.hosted) void this.hosts.refresh(definition.hosted.connection)
  }

  /** A run must not resume before the members are known, or it would take them all for gone. */
  private async start(): Promise<void> {
    const { roster, services } = this.bots
    await Promise.all([this.definitions.loaded, this.userName.loaded, services.desktop.registry.refresh()])
    await Promise.all(roster.machines.peek().map((machine) => machine.restored))
    if (services.lifetime.ended) return
    services.lifetime.add(
      effect(() => {
        const listed = listRooms(this.definitions.all.value, roster)
        untracked(() => this.sync(listed))
      }),
    )
    if (!services.desktop.lacksRooms) this.hosts.start()
  }

  private sync(listed: Definition[]): void {
    const known = this.byId.peek()
    const context = { bots: this.bots, definitions: this.definitions, userName: this.userName.value }
    const rooms = listed.map((definition) => {
      const { id, hosted } = definition
      const room =
        known.get(id) ??
        (hosted ? new HostedRoom(definition, context, hosted, this.hosts) : new Room(definition, context))
      if (!sameData(room.definition.peek(), definition)) room.definition.value = definition
      return room
    })
    const kept = new Set(rooms)
    for (const room of known.values()) if (!kept.has(room)) this.remove(room)
    if (rooms.length !== known.size || rooms.some((room, at) => room !== this.all.peek()[at])) this.all.value = rooms
  }

  private remove(room: Room): void {
    room.lifetime.dispose()
    this.removed.emit(room)
    const definition = this.definitions.all.peek().get(room.id)
    if (!definition?.deleted) return
    for (const work of room.log.state.peek().working) room.turns.stop(work.id)
    room.unloadSessions()
    Promise.all([
      this.definitions.keepDeleted(definition),
      room.log.erase(),
      room.attachments.erase(),
      new Records(this.bots.services.database, LENGTHS).delete(room.id),
    ]).catch(logFailure('Could not erase a deleted room'))
  }

  /** Otherwise a new bot of the same name would find itself in the old one's rooms. */
  private unseat(bot: BotId): void {
    for (const definition of this.definitions.all.peek().values()) {
      if (definition.deleted || definition.hosted || !definition.members.includes(bot)) continue
      const others = (seats: BotId[]): BotId[] => seats.filter((seat) => seat !== bot)
      this.definitions
        .save(definition, ({ members, muted, lead }) => ({
          members: others(members),
          muted: others(muted),
          lead: lead === bot ? undefined : lead,
        }))
        .catch(logFailure('Could not take a deleted bot out of a room'))
    }
  }
}
