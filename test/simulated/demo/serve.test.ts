import { fileURLToPath } from 'node:url'
import { expect, it, onTestFinished } from 'vitest'
import { serveDemo } from './serve'

it('serves the page, the bundled shell and the plugin, and no other file', async () => {
  const { url, close } = await serveDemo({ pluginPath: fileURLToPath(import.meta.url) })
  onTestFinished(close)
  const paths = ['?mode=dark', 'demo.js', 'plugin.js', 'package.json']
  const responses = await Promise.all(paths.map((path) => fetch(url + path)))
  expect(responses.map(({ status }) => status)).toEqual([200, 200, 200, 404])
})
