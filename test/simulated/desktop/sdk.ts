import { Atom } from './atom'
import type { SimulatedDesktop } from './desktop'
import { classicHost, olderHost } from './host'
import { newerHost } from './newer-host'

const HOSTS = { older: olderHost, '0.20.4': classicHost, newer: newerHost }
const COMPOSER_SLOTS = ['top', 'bottom', 'underside', 'leading', 'actions', 'middleware', 'atCompletions']

const hueOf = (text: string) => text.split('').reduce((hash, char) => (hash * 31 + char.charCodeAt(0)) >>> 0, 0) % 360

const profileColor = (name?: string | null) =>
  !name?.trim() || name.trim() === 'default' ? null : `hsl(${hueOf(name.trim())} 68% 58%)`

/** A stand-in with the real one's signature: the picture depends on the seed and the shape, but is not the real face. */
function blobatarSvg(seed: string, { size = 100, traits }: { size?: number; traits?: { shape?: number } } = {}) {
  const corner = Math.round(40 - 30 * (traits?.shape ?? 0))
  const body = `<rect x="10" y="10" width="80" height="80" rx="${corner}" fill="hsl(${hueOf(seed)} 60% 65%)"/>`
  const eyes = [38, 62].map((x) => `<ellipse cx="${x}" cy="46" rx="4" ry="7" fill="#222"/>`).join('')
  return `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 100 100" width="${size}" height="${size}">${body}${eyes}</svg>`
}

/** What `import * as sdk` of `@hermes/plugin-sdk` gives. Desktop's React components are left out. */
export function createSdk(desktop: SimulatedDesktop) {
  return {
    host: HOSTS[desktop.generation](desktop) as ReturnType<typeof newerHost>,
    atom: <T>(value: T) => new Atom(value),
    profileColor,
    ...(desktop.generation !== 'older' && { blobatarSvg }),
    PANES_AREA: 'panes',
    PALETTE_AREA: 'palette',
    KEYBINDS_AREA: 'keybinds',
    ROUTES_AREA: 'routes',
    SIDEBAR_NAV_AREA: 'sidebar.nav',
    STATUSBAR_AREAS: { left: 'statusBar.left', right: 'statusBar.right' },
    COMPOSER_AREAS: Object.fromEntries(COMPOSER_SLOTS.map((slot) => [slot, `composer.${slot}`])),
  }
}
