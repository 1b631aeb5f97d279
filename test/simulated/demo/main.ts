import * as react from 'react'
import * as jsxRuntime from 'react/jsx-runtime'
import { answerLikeness } from '../../harness/likeness'
import { type Generation, type Plugin, SimulatedDesktop } from '../desktop'
import { mountShell } from '../desktop/shell/shell'
import { type KindName, SimulatedHermes } from '../gateway'
import { sleep } from '../gateway/clock'
import { loadPlugin } from './load-plugin'
import { TEAM, teamScript } from './team'

const SAVED_KEY = 'muster.demo.machine'

export interface Demo {
  hermes: SimulatedHermes
  desktop: SimulatedDesktop
  shell: ReturnType<typeof mountShell>
  /** Settles once plugin.js is registered. */
  ready: Promise<Plugin>
}

declare global {
  var demo: Demo
}

const query = new URLSearchParams(location.search)

const hermes = new SimulatedHermes({
  kind: (query.get('kind') ?? undefined) as KindName | undefined,
  profiles: JSON.parse(sessionStorage.getItem(SAVED_KEY) ?? 'null') ?? TEAM,
  script: teamScript,
  installId: 'demo',
})
answerLikeness(hermes)
hermes.tools.web_search = (_, { signal }) => sleep(900, signal).then(() => ({ results: 3 }))

// The gateway lives in this page, so to it a reload is a crash: its disk survives and its running turns do not.
const save = () => sessionStorage.setItem(SAVED_KEY, JSON.stringify(hermes.snapshot()))
addEventListener('pagehide', save)

const generation = (query.get('desktop') ?? undefined) as Generation | undefined
const desktop = new SimulatedDesktop({ hermes, generation, localStorage, botMode: query.get('botMode') === 'on' })
const dark = query.has('mode') ? query.get('mode') === 'dark' : matchMedia('(prefers-color-scheme: dark)').matches
const shell = mountShell(desktop, document.getElementById('desktop')!, dark ? 'dark' : 'light')

document.getElementById('reset')!.addEventListener('click', async () => {
  removeEventListener('pagehide', save)
  desktop.close()
  sessionStorage.clear()
  localStorage.clear()
  for (const { name } of await indexedDB.databases()) indexedDB.deleteDatabase(name!)
  location.reload()
})

async function install() {
  const modules = { '@hermes/plugin-sdk': desktop.sdk, react, 'react/jsx-runtime': jsxRuntime }
  const plugin = await loadPlugin('/plugin.js', modules)
  desktop.load(plugin)
  // Desktop leaves a new tab behind Sessions. A visitor came to see it.
  const [tab] = desktop.panes.inZone('sidebar')
  if (tab) desktop.panes.show(tab.id)
  return plugin
}

globalThis.demo = { hermes, desktop, shell, ready: install() }
demo.ready.catch((error) => desktop.toasts.raiseError(error, 'plugin.js did not load'))
