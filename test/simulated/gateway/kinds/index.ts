import { withHostedRooms } from '../hosted/methods'
import { classic } from './classic'
import { older } from './older'
import { shared } from './shared'
import { strict } from './strict'

export const KINDS = { older, classic, strict: withHostedRooms(strict), shared: withHostedRooms(shared) }

export type KindName = keyof typeof KINDS

export const KIND_NAMES = Object.keys(KINDS) as KindName[]
