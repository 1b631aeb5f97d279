import type { Job } from './cron/jobs'
import type { StoredSession } from './stored-sessions'
import { isRecord, type Params } from './wire'

/** A profile's folder. Plain JSON, so tests may read and change it directly. */
export interface Profile {
  name: string
  description: string
  soul: string
  memory: string
  /** `.env` */
  env: Record<string, string>
  /** `config.yaml` */
  config: Params
  ui_meta: Params
  /** How often each `ui_meta` key was written. */
  revisions: Record<string, number>
  avatar?: { mime: string; base64: string }
  skills: Skill[]
  sessions: StoredSession[]
  jobs: Job[]
  /** Uploads, as base64 by path. */
  files: Record<string, string>
}

export interface Skill {
  name: string
  /** A variable that `skill_view` asks the user for while `.env` lacks it. */
  secret?: string
}

export const TOOLSETS: Record<string, string[]> = {
  web: ['web_search', 'web_extract'],
  terminal: ['terminal', 'process'],
  file: ['read_file', 'write_file', 'patch', 'search_files'],
  code_execution: ['execute_code'],
  skills: ['skills_list', 'skill_view'],
  memory: ['memory'],
  clarify: ['clarify'],
}

export const stockSkills = (): Skill[] => ['arxiv', 'github', 'plan'].map((name) => ({ name }))

export const emptyProfile = (name: string): Profile => ({
  name,
  description: '',
  soul: 'You are Hermes Agent, a helpful assistant.',
  memory: '',
  env: {},
  config: {},
  ui_meta: {},
  revisions: {},
  skills: [],
  sessions: [],
  jobs: [],
  files: {},
})

export const homeOf = (name: string) => `/home/user/.hermes${name === 'default' ? '' : `/profiles/${name}`}`

/** Reads a dotted key such as `terminal.backend`. */
export const setting = (profile: Profile, key: string): any =>
  key.split('.').reduce((node, part) => node?.[part], profile.config)

export function changeSetting(profile: Profile, key: string, value: unknown) {
  const parts = key.split('.')
  const last = parts.pop()!
  let node = profile.config
  for (const part of parts) {
    if (!isRecord(node[part])) node[part] = {}
    node = node[part]
  }
  node[last] = value
}

/** The toolsets that a new agent gets. `enabled_toolsets` is stored elsewhere and has no say. */
export const activeToolsets = (profile: Profile): string[] =>
  setting(profile, 'platform_toolsets.cli') ?? Object.keys(TOOLSETS)
