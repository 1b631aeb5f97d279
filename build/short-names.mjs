import { readdir, readFile } from 'node:fs/promises'
import { join } from 'node:path'

const namesIn = (text, pattern) => [...text.matchAll(pattern)].map((match) => match.slice(1).find(Boolean) ?? match[0])

async function textOf(folder, wanted) {
  const paths = (await readdir(folder, { recursive: true })).filter((path) => wanted.test(path))
  return (await Promise.all(paths.map((path) => readFile(join(folder, path), 'utf8')))).join('\n')
}

/**
 * Matches the members of Muster's classes whose names the build may shorten. That is safe only for a name that nothing
 * outside the bundle sees, so these keep theirs:
 * - every key of an object literal, and every quoted word: all that is stored, sent or looked up by name is one of them;
 * - every name that the browser knows;
 * - every word in the files that describe what Desktop hands over.
 */
export async function shortenableNames(root, bundled) {
  const source = await textOf(join(root, 'src'), /\.tsx?$/)
  const classes = namesIn(source, /^(?:export )?class [\s\S]*?^}/gm).join('\n')
  const members = namesIn(classes, /^ +(?:(?:private|readonly|async|get) )+(\w+)|^ {2}(\w+)[(:=<? ]/gm)
  const browser = await textOf(join(root, 'node_modules/@typescript'), /lib\..*\.d\.ts$/)
  if (!browser.includes('interface HTMLElement'))
    throw new Error('TypeScript’s declarations of the browser are missing')
  const desktop = await textOf(join(root, 'src'), /^(host.+|main|gateway.transport)\.ts$/)
  const kept = new Set([
    ...namesIn(bundled, /[{,](\w+):|["'`](\w+)["'`]/g),
    ...namesIn(browser.replace(/\/\*[\s\S]*?\*\//g, ''), /\w+/g),
    ...namesIn(desktop, /\w+/g),
    // Shortening what a namespace import is asked for would pull in the whole library.
    ...namesIn(source, /\bv\.(\w+)/g),
  ])
  return new RegExp(`^(${[...new Set(members)].filter((name) => !kept.has(name)).join('|')})$`)
}
