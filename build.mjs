import { readFile, writeFile } from 'node:fs/promises'
import { fileURLToPath } from 'node:url'
import { parseArgs } from 'node:util'
import { build } from 'esbuild'
import { zlibSync } from 'fflate'
import { minifySync } from 'oxc-minify'
import { shortenableNames } from './build/short-names.mjs'

const root = fileURLToPath(new URL('.', import.meta.url))
/** Desktop 0.20.4 reads only the first 512 KiB of a plugin. */
const MAX_BYTES = 500 * 1024
const HOST_MODULES = ['@hermes/plugin-sdk', 'react']

/** What Desktop's loader would refuse. It takes these words before any quote for an import, even inside a string. */
export function loaderProblems(source) {
  const problems = []
  const bytes = Buffer.byteLength(source)
  if (bytes > MAX_BYTES) problems.push(`plugin.js is ${bytes} bytes; the limit is ${MAX_BYTES}`)
  for (const match of source.matchAll(/(?:from\s*|import\s*\(\s*|import\s+)(['"])([^'"]+)\1/g)) {
    if (HOST_MODULES.includes(match[2])) continue
    problems.push(`Desktop would take this for an import: …${source.slice(match.index - 40, match.index + 40)}…`)
  }
  return problems
}

/** Node's own zlib gives other bytes from one release to the next, and the build must give the same everywhere. */
export const packed = (css) => Buffer.from(zlibSync(Buffer.from(css), { level: 9 })).toString('base64')

/** Compiles JSX to calls of `h`, which are several KiB smaller than those of the automatic runtime. */
const jsxAsCalls = {
  name: 'jsx',
  setup(bundler) {
    bundler.onLoad({ filter: /\.tsx$/ }, async ({ path }) => ({
      contents: `${await readFile(path, 'utf8')}import { Fragment as __Fragment, h as __h } from 'preact'`,
      loader: 'tsx',
    }))
  },
}

/**
 * Makes the whole bundle the body of `register`. A page never frees a module, so whatever stood at the top level would
 * outlive every reload of the plugin. The brackets have V8 compile the function with the module, not parse it twice.
 */
function asPlugin(code, manifest) {
  const imports = /import\*as [\w$]+ from"[^"]+";/g
  const register = `(function(pluginContext){${code.replace(imports, '')}})`
  return `${code.match(imports).join('')}export default{...${JSON.stringify(manifest)},register:${register}}`
}

/** Bundles the plugin. The first pass gathers the CSS that the second embeds, and shows which names it may shorten. */
export async function bundle() {
  const readJson = async (path) => JSON.parse(await readFile(root + path, 'utf8'))
  const { version } = await readJson('package.json')
  const pass = (css, mangleProps) =>
    build({
      absWorkingDir: root,
      stdin: { contents: `import { register } from './main'; register(pluginContext)`, resolveDir: `${root}src` },
      outfile: 'plugin.js',
      bundle: true,
      format: 'esm',
      target: 'chrome130',
      charset: 'utf8',
      minify: true,
      mangleProps,
      tsconfigRaw: { compilerOptions: { jsx: 'react', jsxFactory: '__h', jsxFragmentFactory: '__Fragment' } },
      plugins: [jsxAsCalls],
      external: HOST_MODULES,
      define: { MUSTER_CSS: JSON.stringify(packed(css)), MUSTER_VERSION: JSON.stringify(version) },
      metafile: true,
      write: false,
    })
  const output = (result, name) => result.outputFiles.find((file) => file.path.endsWith(name)).text
  const first = await pass('')
  const result = await pass(output(first, 'plugin.css'), await shortenableNames(root, output(first, 'plugin.js')))
  // A second minifier finds another per cent. With one character past Latin-1, V8 would hold the text at twice the size.
  const { code, errors } = minifySync('plugin.js', output(result, 'plugin.js'), {
    module: true,
    codegen: { asciiOnly: true },
  })
  if (errors.length > 0) throw new Error(errors[0].message)
  const banner = `// Muster ${version}, MIT licence. Built from src/. Bundles DOMPurify and others: see THIRD-PARTY.md`
  const plugin = asPlugin(code, await readJson('src/host/manifest.json'))
  return { source: `${banner}\n${plugin}\n`, outputs: result.metafile.outputs }
}

function printSizes({ source, outputs }) {
  const sizes = new Map()
  for (const [path, { bytesInOutput }] of Object.entries(outputs['plugin.js'].inputs)) {
    const part = path.match(/node_modules\/((?:@[^/]+\/)?[^/]+)/)?.[1] ?? path.match(/^[^/]+(\/[^/]+)?/)[0]
    sizes.set(part, (sizes.get(part) ?? 0) + bytesInOutput)
  }
  const rows = [...sizes].sort((a, b) => b[1] - a[1])
  for (const [part, bytes] of [...rows, [`plugin.js (limit ${MAX_BYTES / 1024})`, Buffer.byteLength(source)]]) {
    console.log(`${(bytes / 1024).toFixed(1).padStart(7)} KiB  ${part}`)
  }
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  const { values } = parseArgs({ options: { check: { type: 'boolean' } } })
  const built = await bundle()
  printSizes(built)
  const problems = loaderProblems(built.source)
  if (values.check && built.source !== (await readFile(`${root}plugin.js`, 'utf8'))) {
    problems.push('plugin.js does not match the source. Run: npm run build')
  }
  for (const problem of problems) console.error(problem)
  if (problems.length > 0) process.exitCode = 1
  else if (!values.check) await writeFile(`${root}plugin.js`, built.source)
}
