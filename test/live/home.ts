import { execFile, execFileSync } from 'node:child_process'
import { existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { dirname, join, resolve } from 'node:path'
import { stringify } from 'yaml'
import { MODEL_NAME } from './model'
import { assertIsolated, whyNoHermes } from './requirements'

type Settings = Record<string, unknown>

export interface ProfileSpec {
  name: string
  description?: string
  soul?: string
  uiMeta?: Settings
  /** Give it a provider of its own, whose key is BOT_API_KEY in its `.env`. The default provider is sent no key. */
  apiKey?: string
  /** Added to `.env`. */
  env?: Record<string, string>
  /** Merged deeply into `config.yaml`. */
  config?: Settings
  /** Give it the bundled skills, as a profile made by Hermes has. The first one costs a run of the CLI. */
  skills?: boolean
}

export type Home = ReturnType<typeof createHome>

const isSettings = (value: unknown): value is Settings => value?.constructor === Object

function merge(base: Settings, patch: Settings = {}): Settings {
  const merged = { ...base }
  for (const [key, value] of Object.entries(patch)) {
    merged[key] = isSettings(value) && isSettings(base[key]) ? merge(base[key], value) : value
  }
  return merged
}

/** A temporary user with a Hermes that talks to the model at `modelUrl`. `shared` applies to every profile. */
export function createHome(modelUrl: string, shared: Pick<ProfileSpec, 'config' | 'env'> = {}) {
  if (whyNoHermes) throw new Error(whyNoHermes)
  assertIsolated()
  const bin = resolve(process.env.HERMES_BIN as string)
  const userDir = mkdtempSync(join(tmpdir(), 'hermes-'))
  const dir = join(userDir, '.hermes')
  const env = {
    HOME: userDir,
    HERMES_HOME: dir,
    PATH: `${dirname(bin)}:/usr/local/bin:/usr/bin:/bin`,
    TMPDIR: tmpdir(),
    LANG: 'C.UTF-8',
    ...(process.env.TZ && { TZ: process.env.TZ }),
    HERMES_DISABLE_LAZY_INSTALLS: '1',
    AWS_EC2_METADATA_DISABLED: 'true',
    // A network namespace does not hide Unix sockets, and a sandboxed bot must not reach this machine's Docker.
    DOCKER_HOST: `unix://${userDir}/docker.sock`,
  }
  const config = merge(
    {
      model: {
        provider: 'custom',
        default: MODEL_NAME,
        base_url: modelUrl,
        context_length: 1e6,
        supports_vision: true,
      },
      model_catalog: { enabled: false },
      security: { tirith_enabled: false, allow_lazy_installs: false },
    },
    shared.config,
  )
  const keyedConfig = merge(config, {
    model: { provider: 'keyed' },
    providers: { keyed: { base_url: modelUrl, key_env: 'BOT_API_KEY' } },
  })
  const secrets = { CUSTOM_BASE_URL: modelUrl, OPENAI_API_KEY: 'test-key', ...shared.env }

  /** Relative paths start at HERMES_HOME. */
  const path = (file: string) => resolve(dir, file)
  const profileDir = (name: string) => (name === 'default' ? dir : join(dir, 'profiles', name))

  function write(file: string, content: string | Uint8Array) {
    mkdirSync(dirname(path(file)), { recursive: true })
    writeFileSync(path(file), content)
  }

  /** Writes a profile's files directly, in about a millisecond. The name `default` rewrites the root profile's. */
  function addProfile(spec: ProfileSpec | string) {
    const { name, description, soul, uiMeta, skills, apiKey, ...own } = typeof spec === 'string' ? { name: spec } : spec
    const file = (relative: string) => join(profileDir(name), relative)
    const lines = Object.entries({ ...secrets, ...(apiKey && { BOT_API_KEY: apiKey }), ...own.env }).map(
      ([key, value]) => `${key}=${value}\n`,
    )
    write(file('.env'), lines.join(''))
    // Hermes reads YAML 1.1, where a bare `off` or `no` is a boolean.
    write(file('config.yaml'), stringify(merge(apiKey ? keyedConfig : config, own.config), { version: '1.1' }))
    if (soul !== undefined) write(file('SOUL.md'), soul)
    if (description || uiMeta)
      write(file('profile.yaml'), stringify({ description, ui_meta: uiMeta }, { version: '1.1' }))
    if (skills) execFileSync('cp', ['-al', bundledSkills(), profileDir(name)])
    if (skills) rmSync(file('.no-bundled-skills'), { force: true })
    else write(file('.no-bundled-skills'), '')
  }

  function bundledSkills() {
    const seed = join(userDir, 'seed')
    const skills = join(seed, 'profiles/seed/skills')
    const options = { env: { ...env, HOME: seed, HERMES_HOME: seed }, cwd: userDir }
    if (!existsSync(skills)) execFileSync(bin, ['profile', 'create', 'seed', '--no-alias'], options)
    return skills
  }

  addProfile('default')
  // Bots run their commands in a login shell, which resets PATH.
  write('../.profile', `export PATH='${env.PATH}'\n`)

  return {
    bin,
    env,
    dir,
    userDir,
    path,
    profileDir,
    write,
    read: (file: string) => readFileSync(path(file), 'utf8'),
    exists: (file: string) => existsSync(path(file)),
    addProfile,
    /** Runs `hermes` with these arguments. A failure is a non-zero `code`. */
    cli: (...args: string[]) =>
      new Promise<{ code: number | null; stdout: string; stderr: string }>((done) => {
        const child = execFile(bin, args, { env, cwd: userDir }, (_error, stdout, stderr) =>
          done({ code: child.exitCode, stdout, stderr }),
        )
        child.stdin?.end()
      }),
  }
}
