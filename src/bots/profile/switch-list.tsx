import { useSignal } from '@preact/signals'
import { fold } from '../../core/text'
import type { Switch, Switched } from '../../gateway/setup'
import { Checkbox, TextInput } from '../../ui/field'
import { onEnter } from '../../ui/keys'
import { Notice } from '../../ui/notice'
import { PARTS } from './change-bot'
import { Fold } from './form'

const FILTER_FROM = 25

interface SwitchListProps {
  part: Switched
  stored: Switch[]
  wanted?: Record<string, boolean>
  onChange(wanted: Record<string, boolean>): void
}

export function SwitchList({ part, stored, wanted = {}, onChange }: SwitchListProps) {
  const filter = useSignal('')
  const switches = stored.map((it) => ({
    ...it,
    enabled: Object.hasOwn(wanted, it.name) ? Boolean(wanted[it.name]) : it.enabled,
  }))
  const state = (name: string): boolean | undefined =>
    part === 'toolsets' ? switches.find((it) => it.name === name)?.enabled : undefined
  // Python runs any command, so someone who switches the terminal off would not be getting what they asked for.
  const set = (name: string, on: boolean): void =>
    onChange({
      ...wanted,
      [name]: on,
      ...(name === 'terminal' && !on && state('code_execution') && { code_execution: false }),
    })
  if (!stored.length) return null
  return (
    <Fold label={`${PARTS[part]}: ${switches.filter((it) => it.enabled).length} of ${stored.length} on`}>
      {stored.length >= FILTER_FROM && (
        <TextInput
          aria-label={`Filter ${PARTS[part]}`}
          placeholder="Filter"
          value={filter.value}
          onValue={(text) => (filter.value = text)}
          onKeyDown={onEnter(() => {})}
        />
      )}
      <div class="mu-pair mu-switches">
        {switches
          .filter(({ name, label }) => fold(`${name} ${label}`).includes(fold(filter.value)))
          .map(({ name, label, description, enabled }) => (
            <Checkbox key={name} checked={enabled} onChange={(on) => set(name, on)}>
              <span class="mu-clip" title={description || name}>
                {label.replace(/^[^\p{L}\d]+/u, '') || name}
              </span>
            </Checkbox>
          ))}
      </div>
      {(state('terminal') || state('code_execution')) &&
        ['terminal', 'file', 'web'].some((name) => state(name) === false) && (
          <Notice tone="warning">
            While Terminal or Code Execution is on, it can still run commands, change files and reach the web.
          </Notice>
        )}
    </Fold>
  )
}
