import * as v from 'valibot'
import { sameData } from '../core/data'
import { freshRuns } from '../core/queue'
import { runCli } from './cli'
import type { Connection } from './connection'
import { bareProfile, type Profile } from './profile'
import { call, extra } from './rpc'
import type { Params, Socket } from './transport'

/** Top-level keys of `ui_meta` to replace. The gateway replaces each whole and leaves the others. */
export type MetaPatch = Record<string, object>

export interface NewProfile {
  name: string
  description: string
  soul: string
  /** The profile whose settings, keys, skills and memory it starts with. */
  cloneOf: string
}

const Configured = v.object({
  applied: v.nullish(v.record(v.string(), v.unknown()), {}),
  confirm_required: extra(v.boolean()),
  confirm_message: extra(v.string()),
})
const WRITE_ATTEMPTS = 4
/** Every skill is copied, which takes long on a slow disk. */
const CREATE_TIMEOUT_MS = 120_000

/** Reads and writes the profiles of one connection. Upstream: tui_gateway/methods_profiles.py. */
export class Profiles {
  /** Without chats, which makes it many times quicker. */
  readonly list = freshRuns(async () => (await this.connection.kind()).listProfiles(this.connection.transport))

  constructor(private readonly connection: Connection) {}

  async listWithChats(pins: Record<string, string>): Promise<Profile[]> {
    return (await this.connection.kind()).listProfiles(this.connection.transport, pins)
  }

  /** The profile uses the user's sign-in where it lies: a copy of a token stops working when the original is renewed. */
  async create({ name, description, soul, cloneOf }: NewProfile): Promise<void> {
    await this.connection.require('profiles')
    // A profile with no keys is given those of the backend that makes it, so that must not be some other bot's.
    const { transport } = this.connection
    const socket = transport.backend(transport.launchProfile) ?? (await transport.bringToFront(transport.launchProfile))
    const params = { name, description, soul, clone_from: cloneOf, share_auth: true }
    await call(socket, 'profiles.create', params, v.object({ name: v.string() }), CREATE_TIMEOUT_MS)
  }

  /** The launch profile's backend, for what depends on whose keys and files a backend has. */
  get launch(): Socket {
    const { transport } = this.connection
    return transport.backend(transport.launchProfile) ?? transport.main
  }

  /** Runs `hermes` as this profile. */
  cli(name: string, ...argv: string[]): Promise<string> {
    return runCli(this.connection.transport.main, ['-p', name, ...argv])
  }

  /**
   * Changes `ui_meta` from a fresh reading, and gives the profile as stored. The write is conditional where the gateway
   * offers that and is read back where not; when it loses to another, `change` is asked again.
   */
  updateMeta(name: string, change: (meta: Profile['meta']) => MetaPatch, isNew = false): Promise<Profile> {
    return this.writing(name, async () => {
      let profile = isNew ? bareProfile(name) : await this.read(name)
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

  /** The gateway does not lock a profile's files, so two writes at once can lose one. It cannot be nested. */
  async writing<T>(name: string, write: () => Promise<T>): Promise<T> {
    await this.connection.require('profiles')
    return this.connection.windows.exclusively(`profile ${this.connection.id} ${name}`, write)
  }

  /** Only within `writing`. A part that fails is false in `applied`, not an error. */
  send(name: string, params: Params): Promise<v.InferOutput<typeof Configured>> {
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
