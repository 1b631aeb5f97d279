import type { Hermes } from '../live/hermes'

const POOL_SIZE = 3
const FRESH_MS = 90_000
const IDLE_MS = 10 * 60_000

/** Desktop's local backends: the launch profile's always, and another profile's from first use until it goes idle. */
export class Pool {
  /** The profile of each backend start, in order. */
  readonly started: string[] = []
  readonly #lastUsed = new Map<string, number>()
  readonly #leaving = new Set<string>()
  readonly #reaper = setInterval(() => this.#stopIdle(IDLE_MS, 0), 60_000)

  #closed = false
  onLaunchBackendExit = (_exit: object) => {}

  constructor(readonly hermes: Hermes) {}

  async ensure(profile: string) {
    const { hermes } = this
    if (this.#closed) throw new Error('Desktop is closing.')
    if (this.#leaving.has(profile)) throw new Error(`Profile "${profile}" is being deleted.`)
    const starting = !hermes.backends.get(profile)?.running
    if (starting) {
      if (!hermes.exists(hermes.profileDir(profile))) throw new Error(`Profile "${profile}" no longer exists.`)
      this.#stopIdle(FRESH_MS, POOL_SIZE - 1)
      this.started.push(profile)
      // Desktop gives every start a new port and token.
      hermes.backends.delete(profile)
    }
    if (profile !== 'default') this.#lastUsed.set(profile, Date.now())
    const backend = await hermes.backend(profile)
    if (starting && profile === 'default') backend.on('exit', (exit) => this.onLaunchBackendExit(exit))
    return backend.address
  }

  touch(profile: string) {
    if (this.#lastUsed.has(profile)) this.#lastUsed.set(profile, Date.now())
  }

  /** Stops a profile's backend and keeps it from starting while `change` deletes or renames the profile. */
  async without<T>(profile: string, change: () => Promise<T>) {
    this.#leaving.add(profile)
    try {
      await this.#stop(profile)
      return await change()
    } finally {
      this.#leaving.delete(profile)
    }
  }

  close() {
    this.#closed = true
    clearInterval(this.#reaper)
  }

  #stopIdle(idleMs: number, keep: number) {
    const oldestFirst = [...this.#lastUsed].sort(([, a], [, b]) => a - b)
    for (const [profile, usedAt] of oldestFirst) {
      if (this.#lastUsed.size > keep && Date.now() - usedAt > idleMs) void this.#stop(profile)
    }
  }

  async #stop(profile: string) {
    this.#lastUsed.delete(profile)
    await this.hermes.backends.get(profile)?.kill('SIGTERM')
  }
}
