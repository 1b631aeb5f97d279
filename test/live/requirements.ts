import { readlinkSync } from 'node:fs'
import { networkInterfaces } from 'node:os'

const unset = (name: string) => (process.env[name] ? undefined : `${name} is not set`)

/** Why a real Hermes cannot be run here, if it cannot. */
export const whyNoHermes = unset('HERMES_BIN')
/** Why the real Desktop renderer cannot be run here, if it cannot. */
export const whyNoDesktop = whyNoHermes ?? unset('HERMES_DESKTOP_DIST')

export function assertIsolated() {
  const marker = process.env.MUSTER_ISOLATED
  const ownProcessTable = marker && marker === readlinkSync('/proc/self/ns/pid')
  const loopbackOnly = Object.keys(networkInterfaces()).every((name) => name === 'lo')
  if (!ownProcessTable || !loopbackOnly) throw new Error('Hermes may only be started inside test/live/isolate.sh.')
}
