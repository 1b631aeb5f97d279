import type { SimulatedHermes } from './hermes'
import { emptyProfile, homeOf, type Profile, stockSkills } from './profile'
import { type Params, RpcError, throughJson, without } from './wire'

const RESERVED = ['hermes', 'test', 'tmp', 'root', 'sudo']

function refusal(hermes: SimulatedHermes, name: string, params: Params) {
  if (params.no_skills && (params.clone_from || params.clone_all)) {
    return '--no-skills is mutually exclusive with --clone / --clone-from / --clone-all'
  }
  if (name === 'default') return "Cannot create a profile named 'default' — it is the built-in profile (~/.hermes)."
  if (!/^[a-z0-9][a-z0-9_-]{0,63}$/.test(name)) {
    return `Invalid profile name '${name}'. Must match [a-z0-9][a-z0-9_-]{0,63}`
  }
  if (RESERVED.includes(name)) return `Profile name '${name}' is reserved`
  if (hermes.profiles.has(name)) return `Profile '${name}' already exists at ${homeOf(name)}`
  if (params.clone_from && !hermes.profiles.has(params.clone_from)) {
    return `Source profile '${params.clone_from}' does not exist at ${homeOf(params.clone_from)}`
  }
  return undefined
}

/** A clone takes config, `.env`, SOUL, skills and memory. `clone_all` adds the rest, routines included, but no sessions. */
export function createProfile(hermes: SimulatedHermes, launch: Profile, params: Params): Profile {
  const name = String(params.name).trim().toLowerCase()
  const problem = refusal(hermes, name, params)
  if (problem) throw new RpcError(4062, problem)
  const source = hermes.profiles.get(params.clone_from) ?? (params.clone_all ? launch : undefined)
  const profile = emptyProfile(name)
  if (source) {
    const { config, env, soul, skills, memory } = source
    const copied = params.clone_all ? without(source, 'name', 'sessions') : { config, env, soul, skills, memory }
    Object.assign(profile, throughJson(copied))
  } else if (!params.no_skills) {
    profile.skills = stockSkills()
  }
  if (params.description) profile.description = String(params.description).trim()
  hermes.profiles.set(name, profile)
  return profile
}
