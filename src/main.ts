import { startMuster } from './app'
import type { PluginContext } from './host/sdk'
import { sdk } from './host/sdk-module'

/** The build puts this beside `host/manifest.json` in the plugin's default export. */
export function register(context: PluginContext): void {
  startMuster(sdk, context)
}
