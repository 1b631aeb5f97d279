import { useSignal } from '@preact/signals'
import { useLayoutEffect, useRef } from 'preact/hooks'
import { splitBotId } from '../bots/bot'
import { messageOf } from '../core/errors'
import { routineTokens } from '../gateway/usage'
import { useAction } from '../ui/action'
import { Button } from '../ui/button'
import { shortNumber } from '../ui/number'
import type { Usage } from './usage'

/** Counted on request, because each bot costs a run of the CLI. */
export function RoutineUsage({ usage: { bots, routines }, days }: { usage: Usage; days: number }) {
  const lines = useSignal<string[]>([])
  const showing = useRef(true)
  useLayoutEffect(() => () => void (showing.current = false), [])
  const count = useAction(async () => {
    const add = (name: string, said: string) => (lines.value = [...lines.value, `${name}: ${said}`])
    lines.value = []
    const listed = await routines.listAll(() => showing.current)
    const unlisted = Object.entries(routines.ledgers.problems.value).flatMap(([bot, problem]) => (problem ? bot : []))
    for (const store of new Set([...listed.map(({ store }) => store), ...unlisted])) {
      const { connectionId, profile } = splitBotId(store)
      const machine = bots.roster.machine(connectionId)
      if (!showing.current || machine?.state.value.is !== 'ready') continue
      const said = await routineTokens(machine.connection.transport, profile, days).then(
        (tokens) => `${shortNumber(tokens)} tokens`,
        (error) => `not counted. ${messageOf(error)}`,
      )
      add(bots.roster.titleOf(store), said)
    }
    for (const { state, connection } of bots.roster.machines.value) {
      if (state.value.is !== 'ready') add(connection.transport.label, 'not connected.')
    }
    if (lines.value.length === 0) lines.value = ['No bot has a routine.']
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
        {[...lines.value, count.error].map((line) => (
          <p key={line}>{line}</p>
        ))}
      </output>
    </section>
  )
}
