import * as v from 'valibot'
import { homeOfBackend } from '../placement'
import { call, refusalOf, text } from '../rpc'
import type { Socket } from '../transport'
import { type Cron, confirm } from './cron'

/** The longest that Hermes lets `cli.exec` run. */
const LIMIT_S = 600
const KILLED = 5016

/**
 * Runs a profile's jobs as that profile. A command inherits the secrets of the backend that starts it, so it goes to
 * the profile's own, or to the launch profile's only when the two are alike.
 */
export class Runner {
  private ticking = false

  private constructor(
    private readonly profile: string,
    private readonly socket: Socket,
    private readonly ownBackend: boolean,
  ) {}

  /** Undefined where one process serves every profile and would lend this one another's secrets. */
  static async for({ connection, profile }: Cron): Promise<Runner | undefined> {
    const { placement } = connection
    const multiplexed = (await connection.kind()).keepsProfilesApart
    const place = await (multiplexed ? placement.withoutWaking(profile) : placement.choose(profile, true))
    return place && new Runner(profile, place.socket, place.backend === profile)
  }

  /**
   * Gets due jobs running. A backend runs them as it starts and every minute after, and Desktop spares one that was
   * used in the last 90 seconds. A gateway that cannot start one gets a single tick, which ends at the CLI's limit.
   */
  async wake(failed: (error: unknown) => void): Promise<void> {
    if (this.ownBackend) await homeOfBackend(this.socket)
    else if (!this.ticking) {
      this.ticking = true
      void this.exec('tick')
        .catch(failed)
        .finally(() => {
          this.ticking = false
        })
    }
  }

  /** Resolves when the run is over: false if it was cut off. Only the job's own record says whether it succeeded. */
  async runNow(id: string): Promise<boolean> {
    const output = await this.exec('run', id)
    const skipped = /^ +(Job .*(not run again|resume it|nothing to run).*)/m.exec(output ?? '')
    if (skipped) throw new Error(skipped[1])
    return output !== undefined
  }

  private async exec(...words: string[]): Promise<string | undefined> {
    const params = { argv: ['-p', this.profile, 'cron', ...words], timeout: LIMIT_S }
    try {
      const Result = v.object({ code: v.number(), output: text })
      const { code, output } = await call(this.socket, 'cli.exec', params, Result, (LIMIT_S + 30) * 1000)
      if (code && !output.includes('Ran now')) throw new Error(output.slice(-500))
      return confirm(output)
    } catch (error) {
      if (refusalOf(error)?.code === KILLED) return undefined
      throw error
    }
  }
}
