import { setMaxListeners } from 'node:events'
import { join } from 'node:path'
import { chromium, type Page } from 'playwright-core'
import { chromiumOptions } from '../chromium'
import { type HermesOptions, startHermes } from '../live/hermes'
import { whyNoDesktop } from '../live/requirements'
import { connectionHandlers } from './connections'
import { fileHandlers } from './files'
import { installPlugin, type PluginSource, removePlugin } from './install'
import { startIpc } from './ipc'
import { Pool } from './pool'
import { type Remote, type RemoteOptions, startRemote } from './remote'
import { Shell } from './shell'
import { Traffic } from './traffic'
import { openWindow } from './window'

export interface DesktopOptions extends HermesOptions {
  plugin?: PluginSource
  /** Whether the bundled Bot Mode starts switched on. Off by default. */
  botMode?: boolean
  remotes?: RemoteOptions[]
  viewport?: { width: number; height: number }
}

export type Desktop = Awaited<ReturnType<typeof boot>>

/** The real renderer in Chromium on a real Hermes, with a stand-in for Electron's main process. */
export async function startDesktop(options: DesktopOptions = {}) {
  if (whyNoDesktop) throw new Error(whyNoDesktop)
  const cleanups: (() => unknown)[] = []
  async function close() {
    while (cleanups.length) await cleanups.pop()?.()
  }
  try {
    return await boot(options, (cleanup) => cleanups.push(cleanup), close)
  } catch (error) {
    await close()
    throw error
  }
}

async function boot(options: DesktopOptions, onClose: (cleanup: () => unknown) => void, close: () => Promise<void>) {
  const { plugin, botMode = false, viewport = { width: 1400, height: 900 }, remotes: machines = [], ...local } = options
  const own = <T extends { close(): unknown }>(resource: T) => {
    onClose(() => resource.close())
    return resource
  }
  const closed = new AbortController()
  setMaxListeners(0, closed.signal)
  onClose(() => closed.abort())

  const hermes = own(await startHermes(local))
  const pool = own(new Pool(hermes))
  const traffic = new Traffic()
  const shell = new Shell()
  const remotes: Record<string, Remote> = {}
  const ipc = own(
    await startIpc((emit) => ({
      ...connectionHandlers(pool, remotes, traffic, closed.signal),
      ...fileHandlers(hermes, emit, closed.signal),
      ...shell.handlers(),
    })),
  )
  pool.onLaunchBackendExit = (exit) => ipc.emit('onBackendExit', exit)
  if (plugin) installPlugin(hermes, plugin)

  async function addRemote(machine: RemoteOptions) {
    remotes[machine.id] = own(await startRemote({ script: local.script, ...machine }))
    ipc.emit('connections.onChanged', { connectionId: machine.id, reason: 'updated' })
    return remotes[machine.id]
  }

  // A profile folder on disk gives IndexedDB its real speed.
  const launch = { ...chromiumOptions('--allow-file-access-from-files'), viewport }
  const [context] = await Promise.all([
    chromium.launchPersistentContext(join(hermes.userDir, 'chromium'), launch).then(own),
    pool.ensure('default'),
    ...machines.map(addRemote),
  ])
  await context.addInitScript(ipc.preload)
  await context.addInitScript((on) => {
    const key = 'hermes.desktop.pluginDecisions.v2'
    if (location.protocol === 'file:') localStorage[key] ??= JSON.stringify({ 'hermes-bots': on })
  }, botMode)

  const errors: string[] = []
  function show(page: Page) {
    traffic.watch(page)
    page.on('pageerror', (error) => errors.push(error.stack || error.message))
    page.on('console', (message) => {
      const { url } = message.location()
      const themeFont = url.startsWith('https://fonts.googleapis.com/')
      if (message.type() === 'error' && !themeFont) errors.push(`${message.text()} (${url})`)
    })
    return openWindow(page)
  }

  return {
    ...(await show(context.pages()[0])),
    context,
    hermes,
    model: hermes.model,
    remotes,
    addRemote,
    traffic,
    shell,
    /** Uncaught errors and `console.error` calls of every window. */
    errors,
    /** The profile of each local backend that Desktop started, in order. */
    startedBackends: pool.started,
    emit: ipc.emit,
    /** Another window with the same storage and backends. */
    openWindow: async () => show(await context.newPage()),
    installPlugin: (source: PluginSource) => installPlugin(hermes, source),
    removePlugin: (folder?: string) => removePlugin(hermes, folder),
    close,
  }
}
