import { classic } from './classic'
import { older } from './older'

export const KINDS = { older, classic }

export type KindName = keyof typeof KINDS

export const KIND_NAMES = Object.keys(KINDS) as KindName[]
