import { describe } from 'vitest'
import { whyNoDesktop, whyNoHermes } from './requirements'

const describeUnless = (reason: string | undefined) => (name: string, body: () => void) => {
  // The default reporter counts skipped suites without naming them.
  if (reason) process.stderr.write(`Skipped "${name}": ${reason}.\n`)
  describe.skipIf(reason)(name, body)
}

export const describeLive = describeUnless(whyNoHermes)
export const describeDesktop = describeUnless(whyNoDesktop)
