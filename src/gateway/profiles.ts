import * as v from 'valibot'
import { sameData } from '../core/data'
import { freshRuns } from '../core/queue'
import { runCli } from './cli'
import type { Connection } from './connection'
import type { Profile } from './profile'
import { call, extra } from './rpc'
import type { Params } from './transport'

/** Top-level keys of `ui_meta` to replace. The gateway replaces each whole and leaves the others. */
export type MetaPatch = Record<string, object>

export interface NewProfile {
  name: string
  description: string
  soul?: string
  /** The profile whose settings, keys and skills it starts with. Without it, the profile starts blank. */
  cloneOf?: string
  withoutSkills?: boolean
  model?: { provider: string; model: string }
}

const Configured = v.object({
  applied: v.nullish(v.record(v.string(), v.unknown()), {}),
  confirm_message: extra(v.string()),
})
const WRITE_ATTEMPTS = 4

/** Reads and writes the profiles of one connection. */
export class Profiles {
  /** Without chats, which makes it many times quicker. */
  readonly list = freshRuns(async () => (await this.connection.kind()).listProfiles(this.connection.transport))

  constructor(private readonly connection: Connection) {}

  async listWithChats(pins: Record<string, string>): Promise<Profile[]> {
    return (await this.connection.kind()).listProfiles(this.connection.transport, pins)
  }

  /** The profile uses the user's sign-in where it lies: a copy of a token stops working when the original is renewed. */
  async create({ name, description, soul, cloneOf, withoutSkills, model }: NewProfile): Promise<void> {
    await this.connection.require('profiles')
    const params = {
      name,
      description,
      soul,
      clone_from: cloneOf,
      no_skills: withoutSkills,
      ...model,
      share_auth: true,
    }
    // The new profile is given the keys of the backend that makes it, so that must not be some other bot's.
    const { transport } = this.connection
    const socket = transport.backend(transport.launchProfile) ?? (await transport.bringToFront(transport.launchProfile))
    await call(socket, 'profiles.create', params, v.object({ name: v.string() }))
  }

  async eraseMemory(name: string): Promise<void> {
    await runCli(this.connection.transport.main, ['-p', name, 'memory', 'reset', '--yes'])
  }

  /**
   * Changes `ui_meta` from a fresh reading, and gives the profile as stored. The write is conditional where the gateway
   * offers that and is read back where not; when it loses to another, `change` is asked again.
   */
  updateMeta(name: string, change: (meta: Profile['meta']) => MetaPatch): Promise<Profile> {
    return this.writing(name, async () => {
      let profile = await this.read(name)
      for (let attempt = 0; attempt < WRITE_ATTEMPTS; attempt++) {
        const { meta, revisions } = profile
        const patch = change(meta)
        if (holds(meta, patch)) return profile
        const expected = revisions && Object.fromEntries(Object.keys(patch).map((key) => [key, revisions[key] ?? 0]))
        const { applied } = await this.send(name, { ui_meta: patch, ui_meta_expected_revisions: expected })
        if (applied.ui_meta === true && revisions) return { ...profile, meta: { ...meta, ...patch } }
        if (applied.ui_meta !== true && !applied.ui_meta_conflicts) {
          throw new Error(`Hermes did not save this on ${name}: it is too large, or the disk cannot be written.`)
        }
        profile = await this.read(name)
        if (holds(profile.meta, patch)) return profile
      }
      throw new Error(`Something else keeps changing ${name}, so this was not saved. Try again.`)
    })
  }

  /** Any other `profiles.configure`. A part that fails is false in `applied`, not an error. */
  configure(name: string, params: Params): Promise<v.InferOutput<typeof Configured>> {
    return this.writing(name, () => this.send(name, params))
  }

  /** The gateway does not lock a profile's files, so two writes at once can lose one. */
  private async writing<T>(name: string, write: () => Promise<T>): Promise<T> {
    await this.connection.require('profiles')
    return this.connection.windows.exclusively(`profile ${this.connection.id} ${name}`, write)
  }

  private send(name: string, params: Params): Promise<v.InferOutput<typeof Configured>> {
    return call(this.connection.transport.main, 'profiles.configure', { name, ...params }, Configured)
  }

  private async read(name: string): Promise<Profile> {
    const profile = (await this.list()).find((row) => row.name === name)
    if (!profile) throw new Error(`There is no profile named ${name}.`)
    return profile
  }
}

function holds(meta: Profile['meta'], patch: MetaPatch): boolean {
  return Object.entries(patch).every(([key, value]) => sameData(meta[key], value))
}
