import type { Bots } from '../bots/bots'
import { useAction } from '../ui/action'
import { Button } from '../ui/button'
import { Dialog } from '../ui/dialog'
import { Checkbox } from '../ui/field'
import { Notice } from '../ui/notice'
import type { Teamwork } from './teamwork'

export function TeamworkDialog({ bots, teamwork, close }: { bots: Bots; teamwork: Teamwork; close(): void }) {
  const { on, teach } = teamwork.settings.value.value
  const saving = useAction((change: Parameters<Teamwork['set']>[0]) => teamwork.set(change))
  const machines = bots.roster.machines.value
  const old = machines.some(({ connection }) => connection.detected.value?.teachesMessaging === 'no')
  const away = machines.filter(({ state }) => state.value.is !== 'ready')
  const problem = saving.error ?? teamwork.settings.problem.value ?? teamwork.problems.value.slice(0, 5).join(' ')
  const footer = (
    <Button kind="primary" busy={saving.busy} onClick={close}>
      Done
    </Button>
  )
  return (
    <Dialog title="Teamwork" onClose={close} footer={footer}>
      <div>
        Write <strong>@name</strong> in any chat to hand a message to that bot. With Teamwork, bots also pass work to
        each other unasked, which costs model calls.
      </div>
      <Checkbox checked={on} aria-disabled={saving.busy} onChange={(on) => saving.run({ on })}>
        Tell every bot who its teammates are and what they do
      </Checkbox>
      {old && (
        <Checkbox checked={teach} aria-disabled={saving.busy} onChange={(teach) => saving.run({ teach })}>
          Teach bots on an older Hermes how to message each other
        </Checkbox>
      )}
      <div class="mu-muted">
        Muster keeps this in a marked section of each SOUL.md. Switching off takes it out again.
      </div>
      {away.map(({ connection }) => (
        <Notice key={connection.id} tone="info">
          {`The bots on ${connection.transport.label} follow when it is connected.`}
        </Notice>
      ))}
      {problem && (
        <Notice tone="error" action={{ label: 'Retry', run: () => saving.run({}) }}>
          {problem}
        </Notice>
      )}
    </Dialog>
  )
}
