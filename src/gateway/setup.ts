import * as v from 'valibot'
import type { Connection } from './connection'
import { call, text } from './rpc'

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

/** As Hermes gives it, which is quick. Its switches are not always those that sessions obey: see `readSetup`. */
export const describe = ({ transport }: Connection, name: string) =>
  call(transport.main, 'profiles.describe', { name }, Described)

/** A profile's setup, with toolsets and MCP servers as its next session will really have them. */
export async function readSetup(connection: Connection, name: string): Promise<Setup> {
  await connection.require('profiles')
  const { description, soul, model, skills, ...found } = await describe(connection, name)
  const [toolsets, mcpServers] = await Promise.all([
    enforcedToolsets(connection, name, found),
    found.mcp_servers.length ? enforcedServers(connection, name) : [],
  ])
  return { description, soul, model: { provider: model.provider, model: model.default }, skills, toolsets, mcpServers }
}

/** `profiles.describe` repeats a pin that the sessions of 0.20.4 ignore. The CLI reads what they read. */
export async function enforcedToolsets(
  { profiles }: Connection,
  profile: string,
  { toolsets: described, toolsets_pinned }: Pick<v.InferOutput<typeof Described>, 'toolsets' | 'toolsets_pinned'>,
): Promise<Switch[]> {
  if (!toolsets_pinned) return described
  const rows = [...(await profiles.cli(profile, 'tools', 'list')).matchAll(/ (en|dis)abled +(\S+) +(.*)/g)]
  if (!rows.length) throw new Error('Hermes listed its toolsets in a form that Muster does not know.')
  return rows.flatMap(([, state, name = '', label = '']) => {
    const known = described.find((toolset) => toolset.name === name)
    const enabled = state === 'en'
    return known || enabled ? [{ name, label, description: '', ...known, enabled }] : []
  })
}

/** `profiles.describe` goes by a server's `disabled` key, while sessions go by `enabled`. */
export async function enforcedServers({ profiles }: Connection, profile: string): Promise<Switch[]> {
  return (await call(profiles.launch, 'mcp.servers.list', { profile }, v.object({ servers: Switches }))).servers
}

/** The names whose switch is not as wanted. */
export const unmet = (now: readonly Switch[], wanted: Record<string, boolean>): string[] =>
  Object.keys(wanted).filter((name) => wanted[name] !== now.some((it) => it.name === name && it.enabled))
