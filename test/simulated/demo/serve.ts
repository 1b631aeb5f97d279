import { once } from 'node:events'
import { readFile } from 'node:fs/promises'
import { createServer } from 'node:http'
import type { AddressInfo } from 'node:net'
import { fileURLToPath } from 'node:url'
import { build } from 'esbuild'

const DEFAULT_PORT = 4173

const beside = (path: string) => fileURLToPath(new URL(path, import.meta.url))

async function bundled(entry: string) {
  const { outputFiles } = await build({
    absWorkingDir: beside('.'),
    entryPoints: [entry],
    bundle: true,
    write: false,
    loader: { '.ttf': 'dataurl' },
    define: { 'process.env.NODE_ENV': '"production"' },
  })
  return outputFiles[0]!.text
}

const TYPES = { js: 'text/javascript', css: 'text/css' }

/** Serves the demo on loopback, on a free port unless one is given. The plugin is read anew on each page load. */
export async function serveDemo({ port = 0, pluginPath = beside('../../../plugin.js') } = {}) {
  const [shell, icons] = await Promise.all([bundled('./main.ts'), bundled('@vscode/codicons/dist/codicon.css')])
  const files: Record<string, () => string | Promise<Buffer>> = {
    '/': () => readFile(beside('index.html')),
    '/demo.js': () => shell,
    '/icons.css': () => icons,
    '/plugin.js': () => readFile(pluginPath),
  }
  const server = createServer(async ({ url = '/' }, response) => {
    const path = url.split('?')[0]!
    try {
      const body = await files[path]?.()
      const type = TYPES[path.split('.')[1]] ?? 'text/html'
      response.writeHead(body ? 200 : 404, { 'content-type': `${type}; charset=utf-8`, 'cache-control': 'no-store' })
      response.end(body)
    } catch (error) {
      console.error(`Could not serve ${path}:`, error)
      response.writeHead(500).end()
    }
  })
  await once(server.listen(port, '127.0.0.1'), 'listening')
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/`,
    async close() {
      server.close().closeAllConnections()
      await once(server, 'close')
    },
  }
}

if (process.argv[1] === beside('serve.ts')) {
  const { url } = await serveDemo({ port: Number(process.env.PORT ?? DEFAULT_PORT) }).catch((error) => {
    if (error.code !== 'EADDRINUSE') throw error
    console.log('That port is in use, so the demo takes a free one.')
    return serveDemo()
  })
  console.log(`Muster demo, with scripted bots: ${url}\nPress Ctrl+C to stop.`)
}
