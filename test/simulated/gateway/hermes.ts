import type { Script } from '../../script'
import { Backend } from './backend'
import { standardCommands } from './cli-commands'
import { defaultTiming, type Timing } from './clock'
import { runDueJobs } from './cron/runs'
import { Faults } from './faults'
import { KINDS, type KindName } from './kinds'
import type { Kind } from './kinds/kind'
import type { Pet, Provider } from './methods/machine'
import { emptyProfile, type Profile, stockSkills } from './profile'
import type { RpcRecord, Socket } from './socket'
import { append, newSession, type StoredSession } from './stored-sessions'
import type { ModelRecord } from './turn/model-call'
import { type CommandRecord, standardTools } from './turn/tools'
import { type Caller, hexId, type Methods, throughJson } from './wire'

export interface HermesOptions {
  kind?: KindName
  script?: Script
  /** Profiles besides `default`: their names, or their fields by name. */
  profiles?: string[] | Record<string, Partial<Profile>>
  timing?: Partial<Timing>
  installId?: string
}

type ShellResult = { stdout?: string; stderr?: string; code?: number }

/** One machine with Hermes on it: what is on its disk, and the backends that run there. */
export class SimulatedHermes {
  readonly kind: Kind
  readonly timing: Timing
  readonly installId: string
  readonly profiles = new Map<string, Profile>()
  /** The running backends, by launch profile. */
  readonly backends = new Map<string, Backend>()
  readonly faults = new Faults()
  online = true
  /** Shared kind only: `message.complete` has null for a text that was streamed, as upstream allows. */
  omitsStreamedText = false

  script: Script
  /** RPC methods, CLI subcommands and tools. Each machine has its own tables, for tests to extend. */
  readonly methods: Methods
  readonly cli = { ...standardCommands }
  readonly tools = { ...standardTools }
  /** Answers `shell.exec`. */
  shell: (command: string, caller: Caller) => ShellResult | Promise<ShellResult> = (command) => ({
    stderr: `sh: ${command.split(' ')[0]}: not found`,
    code: 127,
  })
  /** Answers `image.generate` with a data URL. A machine starts without one. */
  imageBackend?: (prompt: string) => string | Promise<string>
  pets: Pet[] = []
  providers: Provider[] = [
    { slug: 'custom', name: 'Custom endpoint', models: ['fake-model', 'fake-model-2'] },
    { slug: 'acme', name: 'Acme', models: ['acme-large', 'acme-small'] },
  ]

  /** What happened, oldest first. */
  readonly calls: ModelRecord[] = []
  readonly rpcs: RpcRecord[] = []
  readonly commands: CommandRecord[] = []
  /** The launch profile of each backend that was started. */
  readonly started: string[] = []

  constructor({ kind = 'classic', script, profiles = [], timing, installId = hexId(12) }: HermesOptions = {}) {
    this.kind = KINDS[kind]
    this.installId = installId
    this.methods = { ...this.kind.methods }
    this.timing = { ...defaultTiming, ...timing }
    this.script = script ?? ((call) => `echo: ${call.prompt}`)
    this.addProfile('default')
    if (Array.isArray(profiles)) for (const name of profiles) this.addProfile(name)
    else for (const [name, fields] of Object.entries(profiles)) this.addProfile(name, fields)
  }

  /** Adds a profile that can answer at once. `env` and `config` are laid over the usual ones. */
  addProfile(name: string, fields: Partial<Profile> = {}): Profile {
    const { env, config, ...rest } = throughJson(fields)
    const profile = {
      ...emptyProfile(name),
      skills: stockSkills(),
      env: { OPENAI_API_KEY: 'test-key', ...env },
      config: { ...config, model: { provider: 'custom', default: 'fake-model', ...config?.model } },
      ...rest,
    }
    this.profiles.set(name, profile)
    return profile
  }

  profile(name = 'default'): Profile {
    const profile = this.profiles.get(name)
    if (!profile) throw new Error(`Profile "${name}" no longer exists`)
    return profile
  }

  sortedProfiles(): Profile[] {
    const others = [...this.profiles.keys()].filter((name) => name !== 'default').sort()
    return ['default', ...others].map((name) => this.profile(name))
  }

  deleteProfile(name: string) {
    this.backends.get(name)?.kill()
    this.profiles.delete(name)
  }

  /** Stores a conversation as another process would. `messages` alternate, the user's first. */
  addSession(name: string, { messages = [], ...fields }: Partial<StoredSession> & { messages?: string[] } = {}) {
    const session = newSession(fields)
    for (const [index, text] of messages.entries()) append(session, { role: index % 2 ? 'assistant' : 'user', text })
    this.profile(name).sessions.push(session)
    this.changed(this.profile(name), 'sessions')
    return session
  }

  /** The backend of a profile, started if need be. */
  backend(profile = 'default'): Backend {
    const { name } = this.profile(profile)
    const launch = this.kind.traits.oneBackend ? 'default' : name
    let backend = this.backends.get(launch)
    if (!backend) {
      backend = new Backend(this, launch)
      this.backends.set(launch, backend)
      this.started.push(launch)
      backend.ticker.arm()
      this.kind.recover?.(backend)
    }
    return backend
  }

  connect(profile = 'default'): Socket {
    if (!this.online) throw new Error('Could not connect to Hermes gateway')
    return this.backend(profile).accept(profile)
  }

  /** Only a backend started on `profile` notices. */
  changed(profile: Profile, what: 'sessions' | 'cron') {
    this.backends.get(profile.name)?.announce(what)
    if (what === 'cron') for (const { ticker } of this.backends.values()) ticker.arm()
  }

  runDueJobs(profile: Profile, signal?: AbortSignal) {
    return runDueJobs(this, profile, signal)
  }

  rpcsOf(method: string) {
    return this.rpcs.filter((rpc) => rpc.method === method)
  }

  /** Every socket closes. Turns go on. */
  dropSockets() {
    for (const backend of this.backends.values()) for (const socket of [...backend.sockets]) socket.close()
  }

  goOffline() {
    this.online = false
    this.dropSockets()
  }

  goOnline() {
    this.online = true
  }

  /** Crashes one backend, or all. The next `connect` starts it again. */
  kill(profile?: string) {
    for (const backend of [...this.backends.values()]) if (!profile || backend.name === profile) backend.kill()
  }

  restart(profile = 'default'): Backend {
    this.kill(profile)
    return this.backend(profile)
  }

  /** What is on disk, as JSON. Pass it as `profiles` to start the same machine again. */
  snapshot(): Record<string, Profile> {
    return throughJson(Object.fromEntries(this.profiles))
  }
}
