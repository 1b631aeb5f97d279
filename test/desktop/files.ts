import { existsSync, type FSWatcher, watch } from 'node:fs'
import { mkdir, readdir, readFile } from 'node:fs/promises'
import { basename, dirname, join } from 'node:path'
import { pathToFileURL } from 'node:url'
import type { Home } from '../live/home'
import type { Emit } from './ipc'

/** Desktop hands the renderer no more of a file than this, plugins included. */
const READ_LIMIT = 512 * 1024
const WATCH_DEBOUNCE_MS = 120

/** The bridge's file access, through which plugins are found, loaded and reloaded. */
export function fileHandlers(home: Home, emit: Emit, closed: AbortSignal) {
  const watchers = new Map<string, FSWatcher>()
  let lastId = 0

  function watchFolder(folder: string, onlyFile?: string) {
    const id = String(++lastId)
    const path = join(folder, onlyFile ?? '')
    const announce = () => existsSync(path) && emit('onPreviewFileChanged', { id, path, url: pathToFileURL(path) })
    let timer: NodeJS.Timeout | undefined
    const watcher = watch(folder, { signal: closed }, (_type, changed) => {
      if (onlyFile && changed !== onlyFile) return
      clearTimeout(timer)
      timer = setTimeout(announce, WATCH_DEBOUNCE_MS)
    })
    watchers.set(id, watcher)
    return { id, path }
  }

  const root = (name: string) => () => mkdir(home.path(name), { recursive: true }).then(() => home.path(name))

  return {
    desktopPluginsRoot: root('desktop-plugins'),
    agentPluginsRoot: root('plugins'),
    readDir: (folder: string) =>
      readdir(folder, { withFileTypes: true }).then(
        (found) => ({
          entries: found.map((entry) => ({
            name: entry.name,
            path: join(folder, entry.name),
            isDirectory: entry.isDirectory(),
          })),
        }),
        (error) => ({ entries: [], error: error.code }),
      ),
    async readFileText(path: string) {
      const bytes = await readFile(path)
      const text = bytes.subarray(0, READ_LIMIT).toString()
      return { path, text, binary: false, byteSize: bytes.length, truncated: bytes.length > READ_LIMIT }
    },
    watchDirectory: (folder: string) => watchFolder(folder),
    watchPreviewFile: (path: string) => watchFolder(dirname(path), basename(path)),
    stopPreviewFileWatch(id: string) {
      watchers.get(id)?.close()
      return watchers.delete(id)
    },
  }
}
