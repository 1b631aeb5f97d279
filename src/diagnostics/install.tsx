import { useSignal } from '@preact/signals'
import { useEffect } from 'preact/hooks'
import type { Bots } from '../bots/bots'
import { useAction } from '../ui/action'
import { Button } from '../ui/button'
import { Dialog } from '../ui/dialog'
import { TextArea } from '../ui/field'
import { Notice } from '../ui/notice'
import { describeDesktop, describeMachine, versionOf } from './report'

export function installDiagnostics(bots: Bots): void {
  const { desktop, overlays } = bots.services
  const show = (): void => overlays.dialog((close) => <Diagnostics bots={bots} close={close} />)
  desktop.surfaces.addCommand('diagnostics', 'Diagnostics', show, ['version', 'bug'])
}

function Diagnostics({ bots, close }: { bots: Bots; close(): void }) {
  const machines = bots.roster.machines.value
  const versions = useSignal<Record<string, string | undefined>>({})
  const copied = useSignal('')
  useEffect(() => {
    for (const machine of machines) {
      void versionOf(machine).then(
        (version) => (versions.value = { ...versions.peek(), [machine.connection.id]: version }),
      )
    }
  }, [machines, versions])
  const report = [
    describeDesktop(bots),
    ...machines.map((machine, index) => {
      const { id } = machine.connection
      return describeMachine(machine, index + 1, id in versions.value ? versions.value[id] : 'asking…')
    }),
  ].join('\n\n')
  const copy = useAction(() => navigator.clipboard.writeText(report).then(() => (copied.value = report)))
  const footer = (
    <Button kind="primary" icon={copied.value === report ? 'check' : 'copy'} onClick={() => copy.run()}>
      Copy
    </Button>
  )
  return (
    <Dialog title="Diagnostics" wide onClose={close} footer={footer}>
      <div class="mu-muted">For a bug report. It holds no names, addresses, secrets or messages.</div>
      <TextArea aria-label="Report" readOnly rows={16} value={report} onValue={() => {}} />
      {copy.error && <Notice tone="error">{copy.error}</Notice>}
    </Dialog>
  )
}
