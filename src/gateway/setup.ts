import * as v from 'valibot'
import { messageOf } from '../core/errors'
import { listOf } from '../core/text'
import type { Connection } from './connection'
import { call, extra, text } from './rpc'
import type { Params } from './transport'

const Switch = v.object({ name: v.string(), label: text, description: text, enabled: v.boolean() })
const Switches = v.nullish(v.array(Switch), [])
const Described = v.object({
  description: text,
  soul: text,
  model: v.object({ provider: text, default: text }),
  skills: Switches,
  toolsets: Switches,
  toolsets_pinned: v.nullish(v.boolean()),
  mcp_servers: Switches,
})

/** A skill, a toolset or an MCP server. Only toolsets have a label and a description. */
export type Switch = v.InferOutput<typeof Switch>
export const SWITCHED = ['toolsets', 'skills', 'mcpServers'] as const
export type Switched = (typeof SWITCHED)[number]

export interface Model {
  provider: string
  model: string
}

export interface Setup extends Record<Switched, Switch[]> {
  description: string
  soul: string
  model: Model
}

/** Whatever is left out stays as it is. Switches go by name; one that the profile lacks is already off. */
export interface SetupChange extends Partial<Record<Switched, Record<string, boolean>>> {
  description?: string
  /** A function is given the text as it is at that moment, while no other write can come between. */
  soul?: string | ((current: string) => string)
  model?: Model
}

/** Why each part that failed did. */
export type Failures<Change> = { [Part in keyof Change]?: string }

/** Shows Hermes' warning about a costly model, and resolves to whether the user wants it all the same. */
export type ConfirmCost = (warning: string) => Promise<boolean>

const describe = ({ transport }: Connection, name: string) =>
  call(transport.main, 'profiles.describe', { name }, Described)

/** A profile's setup, with toolsets and MCP servers as its next session will really have them. */
export async function readSetup(connection: Connection, name: string): Promise<Setup> {
  await connection.require('profiles')
  const { description, soul, model, skills, ...found } = await describe(connection, name)
  const [toolsets, mcpServers] = await Promise.all([
    found.toolsets_pinned ? enforcedToolsets(connection, name, found.toolsets) : found.toolsets,
    found.mcp_servers.length ? enforcedServers(connection, name) : [],
  ])
  return { description, soul, model: { provider: model.provider, model: model.default }, skills, toolsets, mcpServers }
}

/** `profiles.describe` repeats a pin that the sessions of 0.20.4 ignore. The CLI reads what they read. */
async function enforcedToolsets({ profiles }: Connection, profile: string, described: Switch[]): Promise<Switch[]> {
  const rows = [...(await profiles.cli(profile, 'tools', 'list')).matchAll(/ (en|dis)abled +(\S+) +(.*)/g)]
  if (!rows.length) throw new Error('Hermes listed its toolsets in a form that Muster does not know.')
  return rows.flatMap(([, state, name = '', label = '']) => {
    const known = described.find((toolset) => toolset.name === name)
    const enabled = state === 'en'
    return known || enabled ? [{ name, label, description: '', ...known, enabled }] : []
  })
}

/** `profiles.describe` goes by a server's `disabled` key, while sessions go by `enabled`. */
async function enforcedServers({ profiles }: Connection, profile: string): Promise<Switch[]> {
  return (await call(profiles.launch, 'mcp.servers.list', { profile }, v.object({ servers: Switches }))).servers
}

/** Applies each part on its own, and gives those that failed. It never rejects. */
export async function applySetup(
  connection: Connection,
  name: string,
  change: SetupChange,
  confirmCost?: ConfirmCost,
): Promise<Failures<SetupChange>> {
  const { profiles } = connection
  const { description, soul, model, skills, toolsets, mcpServers } = change
  const failed: Failures<SetupChange> = {}
  const attempt = (part: keyof SetupChange, step: () => Promise<unknown>): Promise<unknown> =>
    profiles.writing(name, step).catch((error: unknown) => (failed[part] = messageOf(error)))
  /** Gives Hermes' warning, where it wants the change confirmed first. */
  const send = async (part: string, params: Params): Promise<string | undefined> => {
    const { applied, confirm_required, confirm_message } = await profiles.send(name, params)
    if (confirm_required) return confirm_message || 'This model is costly.'
    if (applied[part] !== true) throw new Error('Hermes could not write it to the profile.')
    return undefined
  }

  const switchSkills = async (wanted: Record<string, boolean>): Promise<unknown> => {
    // The list is replaced whole, and may name skills that live outside the profile, which only the CLI shows.
    const stored = await profiles.cli(name, 'config', 'get', 'skills.disabled', '--json').catch(ifNotSet)
    const before = v.parse(v.array(v.string()), JSON.parse(/^\[[^\]]*\]/m.exec(stored)?.[0] ?? '[]'))
    const off = [...before.filter((skill) => wanted[skill] !== true), ...namesSet(wanted, false)]
    return send('skills', { disabled_skills: [...new Set(off)] })
  }

  const switchToolsets = async (wanted: Record<string, boolean>): Promise<void> => {
    for (const on of [false, true]) {
      const names = namesSet(wanted, on)
      // Chats and routines each have a list of their own.
      for (const platform of names.length ? ['cli', 'cron'] : []) {
        await profiles.cli(name, 'tools', on ? 'enable' : 'disable', '--platform', platform, '--', ...names)
      }
    }
    const found = await describe(connection, name)
    const now = found.toolsets_pinned ? await enforcedToolsets(connection, name, found.toolsets) : found.toolsets
    // A pin that does nothing would keep Bot Mode showing the wrong ones.
    if (found.toolsets_pinned && (await connection.kind()).ignoresToolsetPin) {
      await send('toolsets', { enabled_toolsets: [] })
    }
    verify(now, wanted)
  }

  const switchServers = async (wanted: Record<string, boolean>): Promise<void> => {
    const before = await enforcedServers(connection, name)
    const on = before.filter((server) => wanted[server.name] ?? server.enabled).map((server) => server.name)
    await send('mcp_servers', { enabled_mcp_servers: on })
    for (const server of unmet(before, wanted)) {
      // To `config set`, a dot or an unknown name would make a new server.
      if (server.includes('.') || !before.some((known) => known.name === server)) continue
      await profiles.cli(name, 'config', 'set', `mcp_servers.${server}.enabled`, String(wanted[server]))
    }
    verify(await enforcedServers(connection, name), wanted)
  }

  if (description !== undefined) await attempt('description', () => send('description', { description }))
  if (soul !== undefined) {
    await attempt('soul', async () => {
      if (typeof soul === 'string') return send('soul', { soul })
      const current = (await describe(connection, name)).soul
      const next = soul(current)
      return next === current || send('soul', { soul: next })
    })
  }
  if (model) {
    await attempt('model', async () => {
      const address = await lostAddress(connection, name, model)
      const warning = await send('model', { ...model })
      if (warning && !(await confirmCost?.(warning))) throw new Error(`It was not confirmed. ${warning}`)
      if (warning) await send('model', { ...model, confirm_expensive_model: true })
      if (address) await profiles.cli(name, 'config', 'set', 'model.base_url', address)
    })
  }
  const steps = { toolsets: switchToolsets, skills: switchSkills, mcpServers: switchServers }
  for (const part of SWITCHED) {
    const wanted = { toolsets, skills, mcpServers }[part] ?? {}
    if (Object.keys(wanted).length) await attempt(part, () => steps[part](wanted))
  }
  return failed
}

/** For `.catch` on `config get` and `config unset`. */
export function ifNotSet(error: unknown): string {
  if (messageOf(error).includes('not set')) return ''
  throw error
}

const namesSet = (wanted: Record<string, boolean>, on: boolean): string[] =>
  Object.keys(wanted).filter((name) => wanted[name] === on)

/** The names whose switch is not as wanted. */
export const unmet = (now: readonly Switch[], wanted: Record<string, boolean>): string[] =>
  Object.keys(wanted).filter((name) => wanted[name] !== now.some((it) => it.name === name && it.enabled))

/** The CLI exits with 0 even when it has refused a name, so only a fresh reading is believed. */
function verify(now: Switch[], wanted: Record<string, boolean>): void {
  const stuck = unmet(now, wanted)
  if (stuck.length) throw new Error(`Hermes did not switch ${listOf(stuck)}. Change it in the bot's config.yaml.`)
}

const Providers = v.object({
  providers: v.array(
    v.object({ slug: v.string(), name: text, api_url: extra(v.string()), models: v.fallback(v.array(v.string()), []) }),
  ),
})
export type Provider = v.InferOutput<typeof Providers>['providers'][number]

/** The providers that the user has set up, with their models. */
export async function listProviders({ profiles }: Connection): Promise<Provider[]> {
  return (await call(profiles.launch, 'model.options', {}, Providers)).providers
}

/** A custom endpoint's address is part of the model's settings, and a change of provider clears it. */
async function lostAddress(connection: Connection, name: string, { provider }: Model): Promise<string | undefined> {
  if (provider !== 'custom' || (await describe(connection, name)).model.provider === provider) return undefined
  return (await listProviders(connection)).find(({ slug }) => slug === provider)?.api_url
}
