import { useSignal } from '@preact/signals'
import type { Bot } from '../bots/bot'
import { messageOf } from '../core/errors'
import { routineTokens } from '../gateway/usage'
import { useAction } from '../ui/action'
import { Button } from '../ui/button'
import { shortNumber } from '../ui/number'
import { useShowing } from './showing'
import type { Usage } from './usage'

/** Counted on request, because each bot costs a run of the CLI. */
export function RoutineUsage({ usage: { bots, routines }, days }: { usage: Usage; days: number }) {
  const lines = useSignal<string[]>([])
  const showing = useShowing()
  const count = useAction(async () => {
    // Every bot is asked, for the runs of routines that have since gone. Those known to have routines come first.
    const likely = ({ id }: Bot): number => +routines.byBot.peek().has(id)
    const all = [...bots.roster.bots.peek()].sort((a, b) => likely(b) - likely(a))
    const found: string[] = []
    let total = 0
    for (const [at, { title, connectionId, profile }] of all.entries()) {
      if (!showing()) return
      lines.value = [...found, `Counting ${at + 1} of ${all.length}…`]
      const machine = bots.roster.machine(connectionId)
      try {
        if (machine?.state.peek().is !== 'ready') throw new Error('Not connected.')
        const tokens = await routineTokens(machine.connection, profile, days)
        total += tokens
        if (tokens > 0) found.push(`${title}: ${shortNumber(tokens)} tokens`)
      } catch (error) {
        found.push(`${title}: not counted. ${messageOf(error)}`)
      }
    }
    lines.value = [...found, `In all: ${shortNumber(total)}`]
  })
  return (
    <section aria-label="Routines">
      <div class="mu-row">
        <h3 class="mu-label mu-grow">Routines</h3>
        <Button busy={count.busy} onClick={() => count.run()}>
          Count routines
        </Button>
      </div>
      <p class="mu-muted">Not in the charts: Hermes gives only each bot’s total for the period.</p>
      <output>
        {lines.value.map((line, at) => (
          <p key={at}>{line}</p>
        ))}
      </output>
    </section>
  )
}
