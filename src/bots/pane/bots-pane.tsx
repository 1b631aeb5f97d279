import { IconButton } from '../../ui/button'
import { Notice, Placeholder } from '../../ui/notice'
import type { Bot } from '../bot'
import type { Bots } from '../bots'
import { showNewAgent } from '../profile/new-agent-dialog'
import { BotRow } from './bot-row'
import { MachineNotice } from './machine-notice'
import './bots-pane.css'

export function BotsPane({ bots }: { bots: Bots }) {
  const { roster } = bots
  const all = roster.bots.value
  const machines = roster.machines.value
  const extensions = bots.extensions.value
  const problem = bots.services.desktop.registry.problem.value
  const loading = all.length === 0 && !problem && machines.every((machine) => machine.state.value.is === 'loading')
  const rows = (list: readonly Bot[]) => (
    <ul>
      {list.map((bot) => (
        <BotRow key={bot.id} bots={bots} bot={bot} />
      ))}
    </ul>
  )
  return (
    <>
      <div class="mu-pane-head mu-row">
        <h2 class="mu-label mu-grow">Bots</h2>
        <IconButton icon="add" label="New Agent" onClick={() => showNewAgent(bots)} />
      </div>
      <div class="mu-pane-body">
        {problem && (
          <Notice tone="error" action={{ label: 'Retry', run: () => void roster.refresh() }}>
            {problem}
          </Notice>
        )}
        {machines.map((machine) => (
          <MachineNotice key={machine} machine={machine} />
        ))}
        {loading && (
          <Placeholder icon="loading" title="Loading your bots">
            They appear as soon as Hermes has started.
          </Placeholder>
        )}
        {rows(all.filter((bot) => !bot.group))}
        {roster.groups.value.map((group) => (
          <section key={group.id} aria-label={group.name}>
            <div class="mu-group-head mu-row">
              <h3 class="mu-label mu-clip mu-grow">{group.name}</h3>
              {extensions.map(({ GroupActions }) => GroupActions && <GroupActions key={GroupActions} group={group} />)}
            </div>
            {rows(group.bots)}
          </section>
        ))}
        {extensions.map(({ Section }) => Section && <Section key={Section} search="" />)}
        {all.length === 1 && (
          <Placeholder
            icon="person-add"
            title="Build your team"
            action={{ label: 'New Agent', run: () => showNewAgent(bots) }}
          >
            Each bot has its own chat, face and memory.
          </Placeholder>
        )}
        {all.length === 1 && extensions.map(({ Welcome }) => Welcome && <Welcome key={Welcome} />)}
      </div>
    </>
  )
}
