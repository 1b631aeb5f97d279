import * as v from 'valibot'
import { isRecord } from '../core/data'
import { clip, plural } from '../core/text'

export const text = (max: number) => v.pipe(v.string(), v.maxLength(max, `has more than ${plural(max, 'character')}`))

/** An accent can be saved in two ways, which must name the same thing. */
export const Id = v.pipe(text(200), v.normalize(), v.nonEmpty('is empty'))

export const filled = (schema: v.GenericSchema<unknown, string>) =>
  v.pipe(
    schema,
    v.check((value) => value.trim() !== '', 'is empty'),
  )

/** A text, or a list of its lines, which is easier to read in JSON. */
export const prose = (max: number) =>
  v.pipe(
    v.union([v.string(), v.array(v.string())], 'must be text, or a list of lines'),
    v.transform((lines) => [lines].flat().join('\n')),
    text(max),
  )

/** Its length is checked first, so that a huge list is refused without being read. */
export function list<Item extends v.GenericSchema>(item: Item, min: number, max: number) {
  const fits = (value: unknown): boolean => Array.isArray(value) && value.length >= min && value.length <= max
  return v.pipe(v.unknown(), v.check(fits, `must be a list of ${min} to ${max}`), v.array(item))
}

export type Path = readonly { key?: unknown; value: unknown }[]

/** "bots › Scout › soul". An item goes by its name where it has one. */
export function placeOf(path: Path): string {
  const steps = path.map(({ key, value }) => {
    const name = isRecord(value) && (value.name || value.title)
    return typeof key !== 'number' ? `${key}` : typeof name === 'string' ? name : `no. ${key + 1}`
  })
  return steps.map((step) => clip(step, 40)).join(' › ')
}

/** The checked value. Otherwise it throws the first fault, with its place, in words. */
export function checked<T>(schema: v.GenericSchema<unknown, T>, value: unknown): T {
  const { success, output, issues } = v.safeParse(schema, value, {
    abortEarly: true,
    message: ({ expected, received }) => {
      if (expected === 'never') return 'is not a field that Muster knows'
      return received === 'undefined' ? 'is missing' : `must be ${expected ?? 'valid'}, not ${clip(received, 40)}`
    },
  })
  if (success) return output
  throw new Error(`${placeOf(issues[0].path ?? []) || 'It'} ${issues[0].message}.`)
}
