import { existsSync } from 'node:fs'
import { delimiter, join } from 'node:path'
import { chromium } from 'playwright-core'

/** Launch options for the Chromium on PATH, with its calls home switched off. */
export function chromiumOptions(...args: string[]) {
  const executablePath = (process.env.PATH ?? '')
    .split(delimiter)
    .map((folder) => join(folder, 'chromium'))
    .find(existsSync)
  if (!executablePath) throw new Error('chromium was not found on PATH. On Debian: apt-get install chromium')
  const quiet = ['--disable-background-networking', '--disable-component-update', '--disable-sync', '--no-first-run']
  return { executablePath, args: ['--disable-gpu', '--disable-quic', ...quiet, ...args] }
}

export const launchChromium = () => chromium.launch(chromiumOptions())
