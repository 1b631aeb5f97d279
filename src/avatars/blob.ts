import { logFailure } from '../core/errors'
import type { DrawBlob } from '../host/blobs'

export const BLOB = 'blobatar'
/** Where each outline lies on the library's scale of shapes. */
const OUTLINES = new Map(
  Object.entries({
    round: 0.11,
    organic: 0.35,
    boxy: 0.54,
    capsule: 0.65,
    nub: 0.745,
    cloud: 0.825,
    droplet: 0.8875,
    hexagon: 0.9325,
    sun: 0.965,
    triangle: 0.99,
  }),
)

let draw: DrawBlob | undefined
const drawn = new Map<string, string | undefined>()

export function drawBlobsWith(drawer: DrawBlob | undefined): void {
  draw = drawer
  drawn.clear()
}

export const isBlob = (shape: string): boolean => shape.split(':')[0] === BLOB

/** The picture for a shape of the form `blobatar[:seed[:outline]]`, if this Desktop can draw it. */
export function blobPicture(shape: string, profile: string): string | undefined {
  if (!draw || !isBlob(shape)) return undefined
  const [, seed, outline = ''] = shape.split(':')
  const key = `${seed || profile}:${outline}`
  if (!drawn.has(key)) {
    const place = OUTLINES.get(outline)
    try {
      const svg = draw(seed || profile || 'agent', { size: 100, ...(place && { traits: { shape: place } }) })
      drawn.set(key, `data:image/svg+xml,${encodeURIComponent(svg)}`)
    } catch (error) {
      drawn.set(key, logFailure('Could not draw a blob face')(error))
    }
  }
  return drawn.get(key)
}
