export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message || error.name : String(error)
}

/** A handler for failures of background work that is tried again later or that the user cannot act on. */
export function logFailure(what: string): (error: unknown) => undefined {
  return (error) => {
    console.warn(`[muster] ${what}: ${messageOf(error)}`)
    return undefined
  }
}
