import { Notice } from '../../ui/notice'
import type { Machine } from '../machine'
import type { PaneModel } from './pane-model'

/** They stay above the list, so that a failure is seen wherever that is scrolled to. */
export function Notices({ pane }: { pane: PaneModel }) {
  const { roster, chats, marks, services } = pane.bots
  const { desktop } = services
  const problem = desktop.registry.problem.value
  const unstored = marks.problem.value ?? pane.choices.problem.value
  return (
    <div class="mu-pane-notices">
      {[...chats.openings.value].map(([id, opening]) => {
        const bot = roster.byId.value.get(id)
        if (!bot || opening.is !== 'failed') return null
        const retry = { label: 'Retry', run: () => void chats.open(bot) }
        return (
          <Notice key={id} tone="error" action={retry} onDismiss={() => chats.mark(id)}>
            Could not open the chat with {bot.title}: {opening.reason}
          </Notice>
        )
      })}
      {problem && (
        <Notice tone="error" action={{ label: 'Retry', run: () => void roster.refresh() }}>
          {problem}
        </Notice>
      )}
      {unstored && <Notice tone="warning">Unread marks and folded groups may be out of date: {unstored}</Notice>}
      {roster.machines.value.map((machine) => (
        <MachineNotice key={machine} machine={machine} />
      ))}
      {desktop.botModeOn.value && pane.loaded.value && !pane.choices.value.value.botModeNoted && (
        <Notice
          tone="info"
          action={{ label: 'Open Plugins', run: () => desktop.openPluginSettings() }}
          onDismiss={() => void pane.choose(() => ({ botModeNoted: true }))}
        >
          Desktop's own Bot Mode is on too. You can switch it off: your bots and chats stay.
        </Notice>
      )}
    </div>
  )
}

/** Says why a machine's bots are missing or out of date, and what to do about it. */
function MachineNotice({ machine }: { machine: Machine }) {
  const state = machine.state.value
  if (!('reason' in state)) return null
  const { label } = machine.connection.transport
  return (
    <Notice
      tone={state.is === 'offline' ? 'warning' : 'error'}
      action={{ label: 'Retry', run: () => void machine.refresh() }}
    >
      {state.is === 'offline' ? (
        <span title={state.reason}>Hermes on {label} is offline. Check that it is running.</span>
      ) : (
        `Could not list the bots on ${label}: ${state.reason}`
      )}
    </Notice>
  )
}
