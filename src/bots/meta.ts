import * as v from 'valibot'
import { isRecord } from '../core/data'
import type { Profile } from '../gateway/profile'
import type { MetaPatch } from '../gateway/profiles'
import { NewerFormatError } from '../storage/format'

/** Bot Mode's key in `ui_meta`. Muster shares its title, look, pin and hiding, and leaves the rest as it is. */
const SHARED = 'hermes-bots'
const OWN = 'muster'
const OWN_FORMAT = 1

/** Other programs write here too, so a field of the wrong type counts as unset and harms no other. */
const field = <Schema extends v.GenericSchema>(schema: Schema) => v.fallback(v.nullish(schema), undefined)

const SharedMeta = v.object({
  title: field(v.string()),
  shape: field(v.string()),
  color: field(v.string()),
  /** The look was chosen, not derived. */
  custom: field(v.boolean()),
  imageKind: field(v.string()),
  created: field(v.number()),
  pinned: field(v.boolean()),
  hidden: field(v.boolean()),
  /** The Bot Chat's id, on gateways that do not know it by title. */
  chat: field(v.string()),
  sectionName: field(v.string()),
  groups: field(v.array(v.string())),
  group: field(v.string()),
})
export type SharedMeta = v.InferOutput<typeof SharedMeta>

const OwnMeta = v.object({
  /** The name typed at creation, where a title was given as well. */
  name: field(v.string()),
  /** Null says "no group", whatever Bot Mode has; absent follows Bot Mode. */
  group: field(v.object({ id: v.string(), name: v.string() })),
  /** Its place when the roster is ordered by hand. Places sort as text. */
  order: field(v.string()),
  /** On `default`: the handles that were on top, by recent activity, when the user first moved a bot. */
  lineup: field(v.array(v.string())),
  /** The slug of the pet beside its face. */
  pet: field(v.string()),
  /** When Muster last changed its picture. The gateway gives a picture no revision. */
  pictureAt: field(v.number()),
  /** Checked by the rooms themselves. */
  rooms: field(v.record(v.string(), v.unknown())),
})
export type OwnMeta = v.InferOutput<typeof OwnMeta>

export interface BotMeta {
  shared: SharedMeta
  own: OwnMeta
}

export type MetaChange = { shared?: Partial<SharedMeta>; own?: Partial<OwnMeta> }

const blockOf = (meta: Profile['meta'], key: string): Record<string, unknown> => (isRecord(meta[key]) ? meta[key] : {})

export function readMeta(meta: Profile['meta']): BotMeta {
  return { shared: v.parse(SharedMeta, blockOf(meta, SHARED)), own: v.parse(OwnMeta, blockOf(meta, OWN)) }
}

/** Lays a change over what is stored, keeping every field that Muster does not know. Clear a field with null. */
export function patchMeta(meta: Profile['meta'], { shared, own }: MetaChange): MetaPatch {
  const stored = blockOf(meta, OWN)
  if (own && Number(stored.format) > OWN_FORMAT) throw new NewerFormatError('bot')
  return {
    ...(shared && { [SHARED]: { ...blockOf(meta, SHARED), ...shared } }),
    ...(own && { [OWN]: { ...stored, ...own, format: OWN_FORMAT } }),
  }
}
