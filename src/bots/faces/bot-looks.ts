import { computed, type ReadonlySignal, signal } from '@preact/signals'
import * as v from 'valibot'
import type { Watch } from '../../avatars/blink'
import type { Appearance } from '../../avatars/face'
import { defaultLook } from '../../avatars/look'
import { sameData } from '../../core/data'
import { blobOf } from '../../core/data-url'
import type { Format } from '../../storage/format'
import { type BotId, splitBotId } from '../bot'
import type { Bots } from '../bots'
import { hasAvatar } from '../profile/change-bot'

const Cached = v.object({
  /** What the profile's metadata said of its picture when this was fetched, and what the file itself did. */
  version: v.string(),
  stamp: v.string(),
  /** A data URL. Empty where the avatar is only Bot Mode's snapshot. */
  picture: v.string(),
  pet: v.optional(v.object({ slug: v.string(), picture: v.string() })),
})
export type Cached = v.InferOutput<typeof Cached>
export const PICTURE_FORMAT: Format<Cached> = { name: 'picture', version: 1, schema: Cached }

export const NOTHING: Cached = { version: '', stamp: '', picture: '' }

/** What all the faces of one bot share, however many there are. */
export class BotLooks {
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
