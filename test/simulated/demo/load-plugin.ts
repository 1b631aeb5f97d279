import type { Plugin } from '../desktop'

declare global {
  var hostModules: Record<string, object>
}

function moduleUrl(specifier: string, members: object) {
  const names = Object.keys(members).filter((name) => name !== 'default')
  const source = `const it = hostModules[${JSON.stringify(specifier)}]; export const { ${names} } = it; export default it`
  return URL.createObjectURL(new Blob([source], { type: 'text/javascript' }))
}

/** Imports the file at `url` unchanged. An import map gives it `modules`, and nothing else. */
export async function loadPlugin(url: string, modules: Record<string, object>): Promise<Plugin> {
  globalThis.hostModules = modules
  const imports = Object.fromEntries(Object.entries(modules).map(([name, it]) => [name, moduleUrl(name, it)]))
  const textContent = JSON.stringify({ imports })
  document.head.append(Object.assign(document.createElement('script'), { type: 'importmap', textContent }))
  return (await import(url)).default
}
