import { useAction } from '../ui/action'
import { Checkbox, TextInput } from '../ui/field'
import { Notice } from '../ui/notice'
import { NOTIFIED, type NotificationSettings, type Notifications } from './notifications'
import { StoredProblem } from './stored-problem'

export function NotificationChoices({ notifications: { settings, able } }: { notifications: Notifications }) {
  const chosen = settings.value.value
  const save = useAction((change: Partial<NotificationSettings>) => settings.update((old) => ({ ...old, ...change })))
  const problem = able ? save.error : 'This Desktop cannot notify. Run hermes update.'
  const time = (edge: 'start' | 'end') => (
    <TextInput
      type="time"
      aria-label={`Quiet hours ${edge}`}
      value={chosen[edge]}
      onValue={(value) => value && save.run({ [edge]: value })}
    />
  )
  return (
    <details>
      <summary>Notifications</summary>
      <div class="mu-stack">
        <div class="mu-muted">While you are away. Desktop itself tells of approvals and questions.</div>
        <StoredProblem what="These settings" of={settings} />
        {problem && <Notice tone="error">{problem}</Notice>}
        {Object.entries(NOTIFIED).map(([kind, label]) => (
          <Checkbox
            key={kind}
            checked={chosen.kinds.includes(kind)}
            onChange={(on) =>
              save.run({ kinds: on ? [...chosen.kinds, kind] : chosen.kinds.filter((k) => k !== kind) })
            }
          >
            {label}
          </Checkbox>
        ))}
        <div class="mu-row">
          <Checkbox checked={chosen.quiet} onChange={(quiet) => save.run({ quiet })}>
            Quiet hours
          </Checkbox>
          {time('start')} to {time('end')}
        </div>
      </div>
    </details>
  )
}
