import { execFileSync } from 'node:child_process'
import { copyFileSync, mkdirSync, mkdtempSync, renameSync, rmSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import type { Home } from '../live/home'

/** `folder` is the name under `desktop-plugins`, `muster` by default. */
export type PluginSource = ({ text: string } | { file: string } | { git: string } | { tarball: string }) & {
  folder?: string
}

const pluginFolder = (home: Home, folder = 'muster') => home.path(join('desktop-plugins', folder))

export function removePlugin(home: Home, folder?: string) {
  rmSync(pluginFolder(home, folder), { recursive: true, force: true })
}

/** Moves a finished folder into place: Desktop overlooks a folder whose `plugin.js` arrives late. */
export function installPlugin(home: Home, source: PluginSource) {
  const staging = mkdtempSync(join(home.userDir, 'plugin-'))
  if ('text' in source) writeFileSync(join(staging, 'plugin.js'), source.text)
  else if ('file' in source) copyFileSync(source.file, join(staging, 'plugin.js'))
  else if ('git' in source) execFileSync('git', ['clone', '--quiet', source.git, staging])
  else execFileSync('tar', ['-xzf', source.tarball, '-C', staging, '--strip-components=1'])

  const target = pluginFolder(home, source.folder)
  mkdirSync(dirname(target), { recursive: true })
  renameSync(staging, target)
}
