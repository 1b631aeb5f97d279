import { rm } from 'node:fs/promises'
import type { Script } from '../script'
import { Backend } from './backend'
import { createHome, type ProfileSpec } from './home'
import { startModel } from './model'

export interface HermesOptions extends Pick<ProfileSpec, 'config' | 'env'> {
  script?: Script
  profiles?: (ProfileSpec | string)[]
  /** Start backends as Desktop does, which also makes them run cron jobs. On by default. */
  desktopMode?: boolean
}

export type Hermes = Awaited<ReturnType<typeof startHermes>>

/** A real Hermes in a temporary home, with a scripted model. Backends start when they are asked for. */
export async function startHermes({ script, profiles = [], desktopMode = true, ...shared }: HermesOptions = {}) {
  const model = await startModel(script)
  const backends = new Map<string, Backend>()
  try {
    const home = createHome(model.url, shared)
    for (const profile of profiles) home.addProfile(profile)

    function backend(profile = 'default') {
      const known = backends.get(profile) ?? new Backend(home, profile, desktopMode)
      backends.set(profile, known)
      return known.start()
    }

    return {
      ...home,
      model,
      /** Every backend started so far, by profile, running or not. */
      backends,
      backend,
      connect: async (profile?: string) => (await backend(profile)).connect(),
      async close() {
        await Promise.all([...backends.values()].map((started) => started.kill()))
        model.close()
        await rm(home.userDir, { recursive: true, force: true, maxRetries: 5 })
      },
    }
  } catch (error) {
    model.close()
    throw error
  }
}
