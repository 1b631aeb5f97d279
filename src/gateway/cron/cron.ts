import * as v from 'valibot'
import { logFailure } from '../../core/errors'
import type { Connection } from '../connection'
import { call, text } from '../rpc'
import { type Job, jobsIn, Row } from './job'

export interface JobSettings {
  name: string
  prompt: string
  /** Numeric cron, `every Nm`, or a timestamp with its offset. */
  schedule: string
  /** Zero for no limit. */
  limit: number
  continuity: boolean
}

/** Ten years: a job that is to start paused waits on this until it is. */
const PARKED = 'every 5256000m'

/** Written as `--flag=value`, so that no value can pass for a flag. */
function flags({ name, prompt, schedule, limit, continuity }: Partial<JobSettings>): string[] {
  const values = Object.entries({ name, prompt, schedule, repeat: limit })
  const given = values.flatMap(([flag, value]) => (value === undefined ? [] : `--${flag}=${value}`))
  return continuity === undefined ? given : [...given, continuity ? '--continuity' : '--no-continuity']
}

/**
 * One profile's cron jobs. Nothing here starts its backend or runs a job.
 * Upstream: tui_gateway/contracts/tools_commands.py, hermes_cli/cron.py, hermes_cli/subcommands/cron.py.
 */
export class Cron {
  constructor(
    readonly connection: Connection,
    readonly profile: string,
  ) {}

  async list(): Promise<Job[]> {
    if (!(await this.connection.kind()).scopesCron) return jobsIn(await this.cli('list', '--all'))
    const { jobs } = await this.manage('list', { include_disabled: true })
    if (!jobs) throw new Error('Hermes gave no list of cron jobs.')
    return jobs
  }

  /** Gives the new job's id. */
  async create(settings: JobSettings, paused = false, toBotChat = false): Promise<string> {
    if (!paused) return this.add(settings, toBotChat)
    const id = await this.add({ ...settings, schedule: PARKED }, toBotChat)
    try {
      await this.change('pause', id)
      await this.edit(id, { schedule: settings.schedule })
      return id
    } catch (error) {
      await this.change('remove', id).catch(logFailure('Could not remove a half-made routine'))
      throw error
    }
  }

  /** What is left out stays as it is, and so do the job's id and history. */
  async edit(id: string, changes: Partial<JobSettings>): Promise<void> {
    const given = flags(changes)
    if (given.length) confirm(await this.cli('edit', id, ...given))
  }

  async change(action: 'pause' | 'resume' | 'remove', id: string): Promise<void> {
    if ((await this.connection.kind()).scopesCron) await this.manage(action, { name: id })
    else confirm(await this.cli(action, id))
  }

  /** The profile's `timezone` setting, if it has one that is a zone. */
  async zone(): Promise<string | undefined> {
    const output = await this.connection.profiles.cli(this.profile, 'config', 'get', 'timezone')
    const timeZone = /^"?(UTC|\w+\/[\w/+-]+)"?$/m.exec(output)?.[1]
    return timeZone && new Intl.DateTimeFormat('en', { timeZone }).resolvedOptions().timeZone
  }

  cli(...words: string[]): Promise<string> {
    return this.connection.profiles.cli(this.profile, 'cron', ...words)
  }

  private async add({ name, prompt, schedule, limit, continuity }: JobSettings, toBotChat: boolean): Promise<string> {
    const given = { name, limit: limit || undefined, continuity: continuity || undefined }
    let id: string | undefined
    if ((await this.connection.kind()).runsEveryRoutine) {
      const deliver = toBotChat ? 'bot-chat' : undefined
      const params = { name, prompt, schedule, repeat: given.limit, continuity: given.continuity, deliver }
      id = (await this.manage('add', params)).job_id
    } else {
      // `cron.manage` would count the first run in the launch profile's time zone.
      id = /^Created job: (\S+)/m.exec(confirm(await this.cli('create', ...flags(given), '--', schedule, prompt)))?.[1]
    }
    if (!id) throw new Error('Hermes did not say whether it made the routine. Look at the list before trying again.')
    return id
  }

  private async manage(action: string, params: object) {
    const Answer = v.object({ error: text, job_id: text, jobs: v.optional(v.array(Row)) })
    const { main } = this.connection.transport
    const answer = await call(main, 'cron.manage', { action, profile: this.profile, ...params }, Answer)
    if (answer.error) throw new Error(answer.error)
    return answer
  }
}

/** The cron commands can print a failure and still exit 0. */
export function confirm(output: string): string {
  const failure = /^(Failed to \w+ job|Job not found| +Job (is|no longer) ).*/m.exec(output)
  if (failure) throw new Error(failure[0].trim())
  return output
}
