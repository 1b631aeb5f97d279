import * as v from 'valibot'
import type { Stamped } from './database'

/** A kind of stored value. When its shape changes, raise `version` and let `schema` accept the old shapes too. */
export interface Format<T> {
  /** Part of the key, and how errors name the value. */
  name: string
  version: number
  schema: v.GenericSchema<unknown, T>
  /** It holds nothing of the user's making. A damaged one is logged and begun afresh, so that it blocks nothing. */
  expendable?: boolean
}

export class NewerFormatError extends Error {
  constructor(name: string) {
    super(`This ${name} was saved by a newer Muster. Update Muster to open or change it.`)
  }
}

export function stamp<T>(format: Format<T>, value: T): Stamped {
  return { format: format.version, value }
}

export function refuseNewer(format: Format<unknown>, stored: Stamped | undefined): void {
  if (stored && stored.format > format.version) throw new NewerFormatError(format.name)
}

/** The value, or an error that says why it cannot be read. */
export function unstamp<T>(format: Format<T>, stored: Stamped): T | Error {
  if (stored?.format > format.version) return new NewerFormatError(format.name)
  const parsed = v.safeParse(format.schema, stored?.value)
  if (parsed.success) return parsed.output
  const [issue] = parsed.issues
  return new Error(`A saved ${format.name} is damaged (${v.getDotPath(issue) ?? 'value'}: ${issue.message}).`)
}
