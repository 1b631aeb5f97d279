import { Notice } from '../../ui/notice'
import type { Machine } from '../machine'

/** Says why a machine's bots are missing or out of date, and what to do about it. */
export function MachineNotice({ machine }: { machine: Machine }) {
  const state = machine.state.value
  if (!('reason' in state)) return null
  const { label } = machine.connection.transport
  return (
    <Notice
      tone={state.is === 'offline' ? 'warning' : 'error'}
      action={{ label: 'Retry', run: () => void machine.refresh() }}
    >
      {state.is === 'offline'
        ? `Hermes on ${label} is offline. Check that it is running. (${state.reason})`
        : `Could not list the bots on ${label}: ${state.reason}`}
    </Notice>
  )
}
