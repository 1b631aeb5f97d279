import * as v from 'valibot'
import { messageOf } from '../core/errors'
import { listOf } from '../core/text'
import { ifNotSet } from './cli'
import type { Connection } from './connection'
import { listProviders } from './providers'
import {
  describe,
  enforcedServers,
  enforcedToolsets,
  type Model,
  SWITCHED,
  type Switch,
  type Switched,
  unmet,
} from './setup'
import type { Params } from './transport'

type Wanted = Record<string, boolean>

/** Whatever is left out stays as it is. Switches go by name; one that the profile lacks is already off. */
export interface SetupChange extends Partial<Record<Switched, Wanted>> {
  description?: string
  /** A function is given the text as it is at that moment, while no other write can come between. */
  soul?: string | ((current: string) => string)
  model?: Model
}

/** Why each part that failed did. */
export type Failures<Change> = { [Part in keyof Change]?: string }

/** Shows Hermes' warning about a costly model, and resolves to whether the user wants it all the same. */
type ConfirmCost = (warning: string) => Promise<boolean>

/** Applies each part on its own, and gives those that failed. It never rejects. */
export async function applySetup(
  connection: Connection,
  name: string,
  change: SetupChange,
  confirmCost?: ConfirmCost,
): Promise<Failures<SetupChange>> {
  const { description, soul, model } = change
  const failed: Failures<SetupChange> = {}
  const attempt = (part: keyof SetupChange, step: () => Promise<unknown>): Promise<unknown> =>
    connection.profiles.writing(name, step).catch((error: unknown) => (failed[part] = messageOf(error)))

  if (description !== undefined)
    await attempt('description', () => send(connection, name, 'description', { description }))
  if (soul !== undefined) await attempt('soul', () => writeSoul(connection, name, soul))
  if (model) await attempt('model', () => writeModel(connection, name, model, confirmCost))
  const switchers = { toolsets: switchToolsets, skills: switchSkills, mcpServers: switchServers }
  for (const part of SWITCHED) {
    const wanted = change[part] ?? {}
    if (Object.keys(wanted).length) await attempt(part, () => switchers[part](connection, name, wanted))
  }
  return failed
}

/** Gives Hermes' warning, where it wants the change confirmed first. */
async function send({ profiles }: Connection, name: string, part: string, params: Params): Promise<string | undefined> {
  const { applied, confirm_required, confirm_message } = await profiles.send(name, params)
  if (confirm_required) return confirm_message || 'This model is costly.'
  if (applied[part] !== true) throw new Error('Hermes could not write it to the profile.')
  return undefined
}

async function writeSoul(
  connection: Connection,
  name: string,
  soul: NonNullable<SetupChange['soul']>,
): Promise<unknown> {
  if (typeof soul === 'string') return send(connection, name, 'soul', { soul })
  const current = (await describe(connection, name)).soul
  const next = soul(current)
  return next === current || send(connection, name, 'soul', { soul: next })
}

async function writeModel(
  connection: Connection,
  name: string,
  model: Model,
  confirmCost?: ConfirmCost,
): Promise<void> {
  const address = await lostAddress(connection, name, model)
  const warning = await send(connection, name, 'model', { ...model })
  if (warning && !(await confirmCost?.(warning))) throw new Error(`It was not confirmed. ${warning}`)
  if (warning) await send(connection, name, 'model', { ...model, confirm_expensive_model: true })
  if (address) await connection.profiles.cli(name, 'config', 'set', 'model.base_url', address)
}

/** A custom endpoint's address is part of the model's settings, and a change of provider clears it. */
async function lostAddress(connection: Connection, name: string, { provider }: Model): Promise<string | undefined> {
  if (provider !== 'custom' || (await describe(connection, name)).model.provider === provider) return undefined
  return (await listProviders(connection)).find(({ slug }) => slug === provider)?.api_url
}

const namesSet = (wanted: Wanted, on: boolean): string[] => Object.keys(wanted).filter((name) => wanted[name] === on)

async function switchSkills(connection: Connection, name: string, wanted: Wanted): Promise<void> {
  // The list is replaced whole, and may name skills that live outside the profile, which only the CLI shows.
  const stored = await connection.profiles.cli(name, 'config', 'get', 'skills.disabled', '--json').catch(ifNotSet)
  const before = v.parse(v.array(v.string()), JSON.parse(/^\[[^\]]*\]/m.exec(stored)?.[0] ?? '[]'))
  const off = [...before.filter((skill) => wanted[skill] !== true), ...namesSet(wanted, false)]
  await send(connection, name, 'skills', { disabled_skills: [...new Set(off)] })
}

async function switchToolsets(connection: Connection, name: string, wanted: Wanted): Promise<void> {
  for (const on of [false, true]) {
    const names = namesSet(wanted, on)
    // Chats and routines each have a list of their own.
    for (const platform of names.length ? ['cli', 'cron'] : []) {
      await connection.profiles.cli(name, 'tools', on ? 'enable' : 'disable', '--platform', platform, '--', ...names)
    }
  }
  const found = await describe(connection, name)
  const now = await enforcedToolsets(connection, name, found)
  // A pin that does nothing would keep Bot Mode showing the wrong ones.
  if (found.toolsets_pinned && (await connection.kind()).ignoresToolsetPin) {
    await send(connection, name, 'toolsets', { enabled_toolsets: [] })
  }
  verify(now, wanted)
}

async function switchServers(connection: Connection, name: string, wanted: Wanted): Promise<void> {
  const before = await enforcedServers(connection, name)
  const on = before.filter((server) => wanted[server.name] ?? server.enabled).map((server) => server.name)
  await send(connection, name, 'mcp_servers', { enabled_mcp_servers: on })
  for (const server of unmet(before, wanted)) {
    // To `config set`, a dot or an unknown name would make a new server.
    if (server.includes('.') || !before.some((known) => known.name === server)) continue
    await connection.profiles.cli(name, 'config', 'set', `mcp_servers.${server}.enabled`, String(wanted[server]))
  }
  verify(await enforcedServers(connection, name), wanted)
}

/** The CLI exits with 0 even when it has refused a name, so only a fresh reading is believed. */
function verify(now: Switch[], wanted: Wanted): void {
  const stuck = unmet(now, wanted)
  if (stuck.length) throw new Error(`Hermes did not switch ${listOf(stuck)}. Change it in the bot's config.yaml.`)
}
