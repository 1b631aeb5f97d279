import { useSignal } from '@preact/signals'
import { useLayoutEffect } from 'preact/hooks'
import { plural } from '../core/text'
import { useAction } from '../ui/action'
import { IconButton } from '../ui/button'
import { Select } from '../ui/field'
import { Notice } from '../ui/notice'
import { shortNumber } from '../ui/number'
import { BarChart } from './bar-chart'
import { RoutineUsage } from './routine-usage'
import { useShowing } from './showing'
import { type Split, tally } from './tally'
import type { Counted, Usage } from './usage'
import './usage.css'

/** Told apart with any colour vision, in light and dark. The last is for all the rest. */
const COLORS = ['#3b82d6', '#e69f00', '#009e73', '#cc79a7', '#56b4e9', '#d55e00', '#8a8f98']
const colorAt = (at: number): string => COLORS[Math.min(at, COLORS.length - 1)] ?? ''
const SPLITS = (['bot', 'room', 'model'] as const).map((value) => ({ value, label: `By ${value}` }))
const PERIODS = ['7', '30', '90'].map((value) => ({ value, label: `${value} days` }))
const HOURS = Array.from({ length: 24 }, (_, hour) => `${hour}:00`)

export function UsagePage({ usage }: { usage: Usage }) {
  const { roster, services } = usage.bots
  const split = useSignal<Split>('bot')
  const period = useSignal('30')
  const data = useSignal<Counted | undefined>(undefined)
  const showing = useShowing()
  const load = useAction(async () => (data.value = await usage.count(showing)))
  const visible = services.desktop.surfaces.tabVisible('usage').value
  useLayoutEffect(() => void ((visible || !data.value) && load.run()), [visible])
  useLayoutEffect(() => () => usage.logs.release(), [])

  const { spends = [], gaps = [] } = data.value ?? {}
  const { days, series, hours, uncounted } = tally(spends, split.value, +period.value, new Date(services.clock.now()))
  const nameOf = (key: string): string => {
    if (split.value === 'bot')
      return [roster.titleOf(key), roster.byId.value.get(key)?.machine].filter(Boolean).join(' · ')
    if (split.value === 'model') return key || 'Unknown model'
    return usage.rooms.byId.value.get(key)?.definition.value.name ?? 'Bots’ own chats'
  }
  const rest = series.slice(COLORS.length - 1)
  const stacks = [
    ...series.slice(0, COLORS.length - 1).map(({ key, byDay }) => ({ name: nameOf(key), values: byDay })),
    { name: 'Others', values: days.map((_, at) => rest.reduce((sum, { byDay }) => sum + (byDay[at] ?? 0), 0)) },
  ]
  const total = series.reduce((sum, one) => sum + one.total, 0)
  return (
    <div class="mu-usage mu-stack">
      <div class="mu-row">
        <h2 class="mu-grow">{data.value ? `${shortNumber(total)} tokens` : 'Counting…'}</h2>
        <Select aria-label="Split" value={split.value} options={SPLITS} onChange={(by) => (split.value = by)} />
        <Select aria-label="Period" value={period.value} options={PERIODS} onChange={(days) => (period.value = days)} />
        <IconButton icon="refresh" label="Count again" busy={load.busy} onClick={() => load.run()} />
      </div>
      {gaps.length > 0 && <Notice tone="warning">Not counted in full. {gaps.join(' ')}</Notice>}
      <BarChart
        title="Tokens by day"
        labels={days.map((day) => day.toLocaleDateString(undefined, { month: 'short', day: 'numeric' }))}
        series={stacks.map((stack, at) => ({ ...stack, color: colorAt(at) }))}
      />
      <ul aria-label="Totals">
        {series.map(({ key, total }, at) => (
          <li key={key} class="mu-row">
            <i class="mu-series" style={{ background: colorAt(at) }} />
            <span class="mu-clip mu-grow">{nameOf(key)}</span>
            {shortNumber(total)}
          </li>
        ))}
      </ul>
      <BarChart title="Turns by hour" labels={HOURS} series={[{ name: 'turns', color: colorAt(0), values: hours }]} />
      <RoutineUsage key={period.value} usage={usage} days={+period.value} />
      <section aria-label="Not counted" class="mu-muted">
        <h3 class="mu-label">Not counted</h3>
        {uncounted > 0 && <p>{plural(uncounted, 'room turn')} for which Hermes gave no figure.</p>}
        <p>
          Chats that this Desktop did not see run (the CLI, other computers, messaging apps), deleted rooms, and
          Hermes’s own calls for titles and approvals.
        </p>
      </section>
    </div>
  )
}
