import { useLayoutEffect, useRef } from 'preact/hooks'
import { animateFace, type Watch } from './blink'
import { blobPicture } from './blob'
import { defaultLook, hashOf, type Look, type Shape } from './look'
import './face.css'

/** Each body on a 40 by 40 grid, and how far down its eyes sit, in percent. */
const BODIES: Record<Shape | 'blob', [path: string, eyes: number]> = {
  circle: ['M20 2a18 18 0 1 0 0 36 18 18 0 0 0 0-36z', 47],
  squircle: ['M20 3C6 3 3 6 3 20s3 17 17 17 17-3 17-17S34 3 20 3z', 47],
  pill: ['M14 7h12a13 13 0 0 1 0 26H14a13 13 0 0 1 0-26z', 49],
  triangle: ['M15.5 6q4.5-7 9 0l13 23q4 8-5 8h-25q-9 0-5-8z', 62],
  hexagon: [
    'M17 2.3q3-1.7 6 0l11 6.3q3 1.7 3 5.2v12.4q0 3.5-3 5.2l-11 6.3q-3 1.7-6 0L6 31.4q-3-1.7-3-5.2V13.8q0-3.5 3-5.2z',
    48,
  ],
  cloud: ['M11 34a9.5 9.5 0 0 1-3-18.6 12 12 0 0 1 23.6-.6A9.8 9.8 0 0 1 29 34z', 55],
  blob: ['M20 4c7-3 15 3 16 11 4 8-1 18-10 20-7 4-18 2-21-7C0 19 5 12 10 8q4-3 10-4z', 49],
  drop: ['M18 2.5q2-2 4 0C28 9 35 15 35 24a15 14.5 0 0 1-30 0c0-9 7-15 13-21.5z', 59],
}

/** Bot Mode's other shapes, by the outline that it draws for each. */
const OUTLINES = new Map<string, (typeof BODIES)[Shape]>(
  Object.entries({
    ...BODIES,
    tetrahedron: BODIES.triangle,
    cube: BODIES.squircle,
    octahedron: BODIES.squircle,
    dodecahedron: BODIES.hexagon,
    icosahedron: BODIES.hexagon,
  }),
)

export interface Appearance {
  look: Look
  /** The addresses of a picture that takes the drawn face's place, and of a pet that sits beside it. */
  picture?: string
  pet?: string
}

interface FaceProps extends Appearance {
  size: number
  working?: boolean
  /** The profile name. It picks the stand-in for a shape or colour that cannot be drawn, and keeps scans out of step. */
  seed: string
  watch?: Watch
}

/** Screen readers skip a face: the bot's name belongs beside it. */
export function Face({ look, picture, pet, size, working, seed, watch }: FaceProps) {
  const ref = useRef<HTMLSpanElement>(null)
  useLayoutEffect(() => (ref.current ? animateFace(ref.current, watch) : undefined), [watch])
  const fallback = defaultLook(seed)
  const [path, eyes] = OUTLINES.get(look.shape) ?? BODIES[fallback.shape]
  const color = CSS.supports('color', look.color) ? look.color : fallback.color
  const image = picture || blobPicture(look.shape, seed)
  return (
    <span
      ref={ref}
      class="mu-face"
      aria-hidden="true"
      data-working={working}
      style={{ fontSize: `${size}px`, color, '--mu-phase': `-${(hashOf(seed) * 397) % 1600}ms` }}
    >
      {image ? (
        <img class="mu-picture" src={image} alt="" />
      ) : (
        <>
          <svg viewBox="0 0 40 40" aria-hidden="true">
            <path d={path} />
          </svg>
          <span class="mu-eyes" style={{ top: `${eyes}%` }} />
        </>
      )}
      {pet && <img class="mu-pet" src={pet} alt="" />}
    </span>
  )
}
