import { computed, effect, type ReadonlySignal, signal } from '@preact/signals'
import * as v from 'valibot'
import type { Watch } from '../../avatars/blink'
import type { Appearance } from '../../avatars/face'
import { defaultLook } from '../../avatars/look'
import { isSnapshot } from '../../avatars/picture'
import { sameData } from '../../core/data'
import { logFailure } from '../../core/errors'
import { KeyedQueue } from '../../core/queue'
import { readAvatar, readPet } from '../../gateway/pictures'
import { MAX_STAMPS, pictureStamps } from '../../gateway/profile-files'
import type { Format } from '../../storage/format'
import { Records } from '../../storage/records'
import { blobOf } from '../../ui/picture'
import { type Bot, type BotId, splitBotId } from '../bot'
import type { Bots } from '../bots'
import { hasAvatar } from './change-bot'

const Cached = v.object({
  /** What the profile's metadata said of its picture when this was fetched, and what the file itself did. */
  version: v.string(),
  stamp: v.string(),
  /** A data URL. Empty where the avatar is only Bot Mode's snapshot. */
  picture: v.string(),
  pet: v.optional(v.object({ slug: v.string(), picture: v.string() })),
})
type Cached = v.InferOutput<typeof Cached>
export const PICTURE_FORMAT: Format<Cached> = { name: 'picture', version: 1, schema: Cached }

const NOTHING: Cached = { version: '', stamp: '', picture: '' }
/** Long enough that rows which are only scrolled past cost nothing. */
const SETTLE_MS = 100
const POLL_MS = 30_000
/** Where a change shows only in the picture itself, they are fetched again in turn, at 50 KB a minute. */
const REST_MS_PER_BYTE = 1.2

const versionOf = ({ meta: { shared, own } }: Bot): string => `${shared.created} ${shared.imageKind} ${own.pictureAt}`

/** What all the faces of one bot share, however many there are. */
class BotLooks {
  readonly appearance: ReadonlySignal<Appearance>
  readonly working: ReadonlySignal<boolean>
  readonly onScreen = new Set<Element>()
  cached = NOTHING
  fetchedAt = 0
  restored: Promise<void> | undefined
  /** Object URLs, so that a page of faces does not hold a page of copies. */
  private readonly urls = signal<{ picture?: string; pet?: string; slug?: string }>({})

  constructor(
    { roster, activity }: Bots,
    readonly id: BotId,
    readonly watch: Watch,
  ) {
    let last: Appearance | undefined
    this.working = computed(() => activity.working.value.has(id))
    this.appearance = computed(() => {
      const bot = roster.byId.value.get(id)
      const { picture, pet, slug } = this.urls.value
      const next = {
        look: bot?.look ?? defaultLook(splitBotId(id).profile),
        picture: bot && hasAvatar(bot) ? picture : undefined,
        pet: bot?.meta.own.pet === slug ? pet : undefined,
      }
      if (!last || !sameData(last, next)) last = next
      return last
    })
  }

  show(cached: Cached): void {
    const { picture, pet } = this.urls.peek()
    for (const url of [picture, pet]) if (url) URL.revokeObjectURL(url)
    const urlOf = (data?: string): string | undefined => (data ? URL.createObjectURL(blobOf(data)) : undefined)
    this.cached = cached
    this.urls.value = { picture: urlOf(cached.picture), pet: urlOf(cached.pet?.picture), slug: cached.pet?.slug }
  }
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
  private pictured(): [BotLooks, Bot][] {
    return [...this.seen.value].flatMap((looks): [BotLooks, Bot][] => {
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
    const { clock } = this.bots.services
    for (const { connection } of this.bots.roster.machines.peek()) {
      const { dormant, reachable } = connection.transport
      const mine = (): [BotLooks, Bot][] => this.pictured().filter(([, bot]) => bot.connectionId === connection.id)
      if (dormant.peek() || !reachable.peek()) continue
      const update = async (): Promise<void> => {
        await Promise.all(mine().map(([looks]) => this.restore(looks)))
        const due = mine().filter(([{ cached, onScreen }, bot]) => {
          if (!hasAvatar(bot)) return false
          // Desktop keeps a hidden pane laid out, so its faces still count as on screen.
          if (thorough) return [...onScreen].some((face) => face.checkVisibility({ visibilityProperty: true }))
          // A bot that is marked as drawn almost always has just a snapshot, which can wait.
          return cached.version !== versionOf(bot) && bot.meta.shared.imageKind !== 'shape'
        })
        due.sort(([a], [b]) => a.fetchedAt - b.fetchedAt)
        while (due.length) {
          const batch = due.splice(0, MAX_STAMPS)
          const names = batch.map(([, bot]) => bot.profile)
          const stamps = await pictureStamps(connection, names).catch(logFailure('Could not look for new pictures'))
          for (const [at, [looks, bot]] of batch.entries()) {
            const [version, stamp] = [versionOf(bot), stamps?.[at] ?? looks.cached.stamp]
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
        for (const [looks, { meta }] of mine()) {
          const slug = meta.own.pet
          if (!slug || (looks.cached.pet?.slug === slug && (looks.cached.pet.picture || !thorough))) continue
          await this.fetch(looks, async () => ({ pet: { slug, picture: (await readPet(connection, slug)) ?? '' } }))
        }
      }
      void this.queue.run(connection.id, update)
    }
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
