import { startMuster } from './app'
import type { PluginContext } from './host/sdk'
import { sdk } from './host/sdk-module'
import { PLUGIN_ID } from './host/surfaces'

export default {
  id: PLUGIN_ID,
  name: 'Muster',
  description: 'Your profiles as a team of bots: a chat for each, rooms, routines and hand-offs.',
  register(context: PluginContext): void {
    startMuster(sdk, context)
  },
}
