/** In Bot Mode's order, which the default look depends on. */
export const SHAPES = ['circle', 'squircle', 'pill', 'triangle', 'hexagon', 'cloud', 'drop'] as const
export type Shape = (typeof SHAPES)[number]

export const COLOR_NAMES: Readonly<Record<string, string>> = {
  '#f5f5f4': 'white',
  '#8d6748': 'brown',
  '#ef4444': 'red',
  '#f97316': 'orange',
  '#14b8a6': 'teal',
  '#38bdf8': 'cyan',
  '#3b40c8': 'blue',
  '#8b5cf6': 'violet',
  '#ec4899': 'magenta',
  '#9ca3af': 'silver',
}
export const COLORS: readonly string[] = Object.keys(COLOR_NAMES)

/** Plain strings, because Bot Mode stores shapes and colours beyond ours and they must be kept. */
export interface Look {
  shape: string
  color: string
}

export const hashOf = (text: string): number =>
  text.split('').reduce((hash, char) => (Math.imul(hash, 31) + char.charCodeAt(0)) >>> 0, 0)

/** The look that Desktop and Bot Mode give a profile for which none was chosen. */
export function defaultLook(profile: string): Look & { shape: Shape } {
  if (profile === 'default') return { shape: 'squircle', color: '#8b5cf6' }
  const hash = hashOf(profile)
  return { shape: SHAPES[hash % SHAPES.length] ?? 'circle', color: `hsl(${hash % 360} 68% 58%)` }
}
