import * as v from 'valibot'
import type { Connection } from './connection'
import { call, extra, text } from './rpc'

/** Only inline pictures are taken, so that drawing one never calls out to an address. */
const Picture = v.pipe(v.string(), v.regex(/^data:image\/[\w.+-]+;base64,/))
const PORTRAIT_TIMEOUT_MS = 180_000

/** A profile's avatar, as a data URL. */
export async function readAvatar({ transport }: Connection, name: string): Promise<string | undefined> {
  const answer = v.object({ data: v.nullish(Picture) })
  return (await call(transport.main, 'profiles.get_asset', { name, asset: 'avatar' }, answer)).data ?? undefined
}

/** Null removes it. */
export async function writeAvatar(
  { transport, profiles }: Connection,
  name: string,
  data: string | null,
): Promise<void> {
  const params = { name, asset: 'avatar', ...(data ? { data } : { clear: true }) }
  await profiles.writing(name, () =>
    call(transport.main, 'profiles.set_asset', params, v.object({ ok: v.literal(true) })),
  )
}

/** The picture comes inline, because a path would be of no use from a remote gateway. */
export async function generatePicture({ profiles }: Connection, prompt: string): Promise<string> {
  const answer = v.object({ available: extra(v.boolean()), error: text, image_data: extra(Picture) })
  const params = { prompt, aspect_ratio: 'square' }
  const { available, error, image_data } = await call(
    profiles.launch,
    'image.generate',
    params,
    answer,
    PORTRAIT_TIMEOUT_MS,
  )
  if (available === false) {
    throw new Error(
      'No image generator is set up. Run “hermes tools” on the bot’s machine and choose Image Generation.',
    )
  }
  if (!image_data) throw new Error(error || 'Hermes made the picture but could not send it. Try again.')
  return image_data
}

const Pet = v.object({ slug: v.string(), displayName: text, spritesheetUrl: text })
export type Pet = v.InferOutput<typeof Pet>

/** The whole gallery has thousands, and needs the gateway to be online. */
export async function listPets({ profiles }: Connection, localOnly: boolean): Promise<Pet[]> {
  return (await call(profiles.launch, 'pet.gallery', { localOnly }, v.object({ pets: v.array(Pet) }))).pets
}

/** A pet that is not installed needs its `url` the first time. The gateway keeps the picture from then on. */
export async function readPet({ profiles }: Connection, slug: string, url?: string): Promise<string | undefined> {
  const params = { slug, url: url || undefined }
  return (await call(profiles.launch, 'pet.thumb', params, v.object({ dataUri: extra(Picture) }))).dataUri
}
