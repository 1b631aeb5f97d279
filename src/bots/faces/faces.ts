import { effect, signal } from '@preact/signals'
import type { Watch } from '../../avatars/blink'
import { isSnapshot } from '../../avatars/picture'
import { sameData } from '../../core/data'
import { logFailure } from '../../core/errors'
import { KeyedQueue } from '../../core/queue'
import type { Connection } from '../../gateway/connection'
import { readAvatar, readPet } from '../../gateway/pictures'
import { MAX_STAMPS, pictureStamps } from '../../gateway/profile-files'
import { Records } from '../../storage/records'
import type { Bot, BotId } from '../bot'
import type { Bots } from '../bots'
import { hasAvatar } from '../profile/change-bot'
import { BotLooks, type Cached, NOTHING, PICTURE_FORMAT } from './bot-looks'

type Shown = [looks: BotLooks, bot: Bot]

/** Long enough that rows which are only scrolled past cost nothing. */
const SETTLE_MS = 100
const POLL_MS = 30_000
/** Where a change shows only in the picture itself, they are fetched again in turn, at 50 KB a minute. */
const REST_MS_PER_BYTE = 1.2

const versionOf = ({ meta: { shared, own } }: Bot): string => `${shared.created} ${shared.imageKind} ${own.pictureAt}`

function isDue([{ cached, onScreen }, bot]: Shown, thorough: boolean): boolean {
  if (!hasAvatar(bot)) return false
  // Desktop keeps a hidden pane laid out, so its faces still count as on screen.
  if (thorough) return [...onScreen].some((face) => face.checkVisibility({ visibilityProperty: true }))
  // A bot that is marked as drawn almost always has just a snapshot, which can wait.
  return cached.version !== versionOf(bot) && bot.meta.shared.imageKind !== 'shape'
}

/** Pictures and pets: fetched once, for faces on screen, kept across reloads, and fetched again when they change. */
class Faces {
  private readonly known = new Map<BotId, BotLooks>()
  private readonly seen = signal<ReadonlySet<BotLooks>>(new Set())
  private readonly records: Records<Cached>
  private readonly queue = new KeyedQueue()
  private settling = false
  private polling = false
  private restUntil = 0

  constructor(private readonly bots: Bots) {
    const { database, lifetime } = bots.services
    this.records = new Records(database, PICTURE_FORMAT)
    lifetime.add(
      effect(() => {
        if (this.pictured().length) this.soon()
      }),
      bots.deleted.on((id) => {
        this.known.get(id)?.show(NOTHING)
        this.records.delete(id).catch(logFailure('Could not forget a picture'))
      }),
      () => {
        for (const looks of this.known.values()) looks.show(NOTHING)
      },
    )
  }

  of(id: BotId): BotLooks {
    const watch: Watch = (face) => {
      const tell = (): void => {
        const seen = new Set(this.seen.peek())
        if (seen.delete(looks) === looks.onScreen.size > 0) return
        this.seen.value = looks.onScreen.size ? seen.add(looks) : seen
      }
      looks.onScreen.add(face)
      tell()
      return () => {
        looks.onScreen.delete(face)
        tell()
      }
    }
    const looks: BotLooks = this.known.get(id) ?? new BotLooks(this.bots, id, watch)
    this.known.set(id, looks)
    return looks
  }

  /** The bots on screen that have a picture or a pet. */
  private pictured(): Shown[] {
    return [...this.seen.value].flatMap((looks): Shown[] => {
      const bot = this.bots.roster.byId.value.get(looks.id)
      return bot && (hasAvatar(bot) || bot.meta.own.pet) ? [[looks, bot]] : []
    })
  }

  private soon(): void {
    const { clock } = this.bots.services
    for (const [looks] of this.pictured()) void this.restore(looks)
    if (!this.settling) {
      this.settling = true
      clock.after(SETTLE_MS, () => {
        this.settling = false
        this.check(false)
      })
    }
    if (this.polling) return
    this.polling = true
    const poll = (): void => {
      this.polling = this.pictured().length > 0
      if (!this.polling) return
      if (!document.hidden) this.check(true)
      clock.after(POLL_MS, poll)
    }
    clock.after(POLL_MS, poll)
  }

  private restore(looks: BotLooks): Promise<void> {
    looks.restored ??= this.records
      .get(looks.id)
      .then((cached) => cached && looks.show(cached))
      .catch(logFailure('Could not read a stored picture'))
    return looks.restored
  }

  /** `thorough` also looks for pictures that changed with no trace in the metadata, as when Bot Mode replaces one. */
  private check(thorough: boolean): void {
    for (const { connection } of this.bots.roster.machines.peek()) {
      const { dormant, reachable } = connection.transport
      if (dormant.peek() || !reachable.peek()) continue
      void this.queue.run(connection.id, async () => {
        const shown = this.pictured().filter(([, bot]) => bot.connectionId === connection.id)
        await Promise.all(shown.map(([looks]) => this.restore(looks)))
        const due = shown.filter((face) => isDue(face, thorough)).sort(([a], [b]) => a.fetchedAt - b.fetchedAt)
        while (due.length) await this.updatePictures(connection, due.splice(0, MAX_STAMPS), thorough)
        for (const face of shown) await this.updatePet(connection, face, thorough)
      })
    }
  }

  private async updatePictures(connection: Connection, batch: Shown[], thorough: boolean): Promise<void> {
    const { clock } = this.bots.services
    const names = batch.map(([, bot]) => bot.profile)
    const stamps = await pictureStamps(connection, names).catch(logFailure('Could not look for new pictures'))
    for (const [at, [looks, bot]] of batch.entries()) {
      const version = versionOf(bot)
      const stamp = stamps?.[at] ?? looks.cached.stamp
      const inTurn = thorough && !stamps && clock.now() >= this.restUntil
      if (looks.cached.version === version && looks.cached.stamp === stamp && !inTurn) continue
      await this.fetch(looks, async () => {
        const picture = (await readAvatar(connection, bot.profile)) ?? ''
        looks.fetchedAt = clock.now()
        if (inTurn) this.restUntil = looks.fetchedAt + POLL_MS / 2 + picture.length * REST_MS_PER_BYTE
        return { version, stamp, picture: isSnapshot(picture) ? '' : picture }
      })
    }
  }

  private async updatePet(connection: Connection, [looks, { meta }]: Shown, thorough: boolean): Promise<void> {
    const slug = meta.own.pet
    const { pet } = looks.cached
    if (!slug || (pet?.slug === slug && (pet.picture || !thorough))) return
    await this.fetch(looks, async () => ({ pet: { slug, picture: (await readPet(connection, slug)) ?? '' } }))
  }

  /** What fails is tried again at the next check. */
  private async fetch(looks: BotLooks, read: () => Promise<Partial<Cached>>): Promise<void> {
    const { roster, services } = this.bots
    try {
      if (!roster.byId.peek().has(looks.id)) return
      const cached = { ...looks.cached, ...(await read()) }
      if (services.lifetime.ended || sameData(cached, looks.cached)) return
      looks.show(cached)
      await this.records.put(looks.id, cached)
    } catch (error) {
      logFailure(`Could not fetch the picture of ${looks.id}`)(error)
    }
  }
}

const all = new WeakMap<Bots, Faces>()

export function facesOf(bots: Bots): Faces {
  const faces = all.get(bots) ?? new Faces(bots)
  all.set(bots, faces)
  return faces
}
