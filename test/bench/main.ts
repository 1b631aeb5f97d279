import { parseArgs } from 'node:util'
import { whyNoDesktop } from '../live/requirements'
import { measureBotActions } from './bot-actions'
import { type Contender, muster, peer } from './contenders'
import { measureFeatureActions } from './feature-actions'
import { measureHandoff } from './handoff'
import { measureLongRoom, measureSearch } from './long-room'
import { measureRoom } from './room'
import { measureIdle, measureIdleWithRoutines, measureRoster } from './roster'

interface Figure {
  measure(contender: Contender): Promise<Record<string, number>>
  unit: string
  /** The target: at most the peer's figure divided by this, or at most `most`. */
  times?: number
  most?: number
}

const BOT_ACTIONS = ['open-pane', 'new-bot-dialog', 'create-bot', 'edit-dialog', 'save-bot', 'duplicate-bot']
const FEATURE_ACTIONS = [
  'open-inbox',
  'open-usage',
  'open-routines',
  'create-routine',
  'save-template',
  'export-room',
  'export-team',
  'import-rooms',
  'import-team',
]

/** Each action at the usual size, and with `-x10` after its name at ten times that. */
function atTwoSizes(names: string[], measureAt: (scale: number) => Figure['measure'], times?: number) {
  return Object.fromEntries(
    [1, 10].flatMap((scale) => {
      const label = (name: string) => (scale > 1 ? `${name}-x${scale}` : name)
      const measure: Figure['measure'] = async (contender) =>
        Object.fromEntries(Object.entries(await measureAt(scale)(contender)).map(([name, ms]) => [label(name), ms]))
      return names.map((name) => [label(name), { measure, unit: 'ms', times }])
    }),
  )
}

const FIGURES: Record<string, Figure> = {
  'turn-overhead': { measure: measureRoom, unit: 'ms', times: 10 },
  'turn-overhead-new-room': { measure: measureRoom, unit: 'ms' },
  'first-text': { measure: measureRoom, unit: 'ms', times: 10 },
  'six-answers': { measure: measureRoom, unit: 'ms', times: 5 },
  'room-bytes': { measure: measureRoom, unit: 'bytes', times: 20 },
  'idle-cpu': { measure: measureIdle, unit: 'ms/min', times: 20 },
  'idle-bytes': { measure: measureIdle, unit: 'bytes/min', times: 5 },
  'idle-cpu-routines': { measure: measureIdleWithRoutines, unit: 'ms/min' },
  'idle-bytes-routines': { measure: measureIdleWithRoutines, unit: 'bytes/min' },
  'roster-paint': { measure: measureRoster, unit: 'ms', times: 4 },
  'filter-key': { measure: measureRoster, unit: 'ms', times: 5 },
  'filter-rpcs': { measure: measureRoster, unit: 'calls', most: 0 },
  handoff: { measure: measureHandoff, unit: 'ms', times: 5 },
  'handoff-cold': { measure: measureHandoff, unit: 'ms' },
  'long-room': { measure: measureLongRoom, unit: 'ms', times: 3 },
  search: { measure: measureSearch, unit: 'ms', most: 100 },
  'search-first': { measure: measureSearch, unit: 'ms' },
  'search-index': { measure: measureSearch, unit: 'ms' },
  'search-key': { measure: measureSearch, unit: 'ms', most: 100 },
  ...atTwoSizes(BOT_ACTIONS, measureBotActions, 2),
  ...atTwoSizes(FEATURE_ACTIONS, measureFeatureActions),
}

const { values } = parseArgs({ options: { json: { type: 'boolean' }, only: { type: 'string' } } })
const wanted = values.only?.split(',').map((name) => name.trim()) ?? Object.keys(FIGURES)
const unknown = wanted.filter((name) => !Object.hasOwn(FIGURES, name))
if (unknown.length > 0 || whyNoDesktop) {
  console.error(
    unknown.length > 0
      ? `No figure ${unknown}. There are: ${Object.keys(FIGURES).join(', ')}`
      : `Not run: ${whyNoDesktop}.`,
  )
  process.exit(2)
}

const measured = { muster: {}, peer: {} } as Record<Contender['name'], Record<string, number>>
for (const measure of new Set(wanted.map((name) => FIGURES[name]!.measure))) {
  for (const contender of [muster, peer]) {
    const figures = await measure(contender)
    Object.assign(measured[contender.name], figures)
    for (const [name, value] of Object.entries(figures)) console.error(`${contender.name} ${name} ${Math.round(value)}`)
  }
}

const rounded = (value?: number) => (value === undefined ? null : Math.round(value))
const rows = wanted.map((name) => {
  const { unit, times, most } = FIGURES[name]!
  const [ours, theirs] = [rounded(measured.muster[name]), rounded(measured.peer[name])]
  const target = most ?? (times && theirs !== null ? Math.round(theirs / times) : undefined)
  return { name, muster: ours, peer: theirs, unit, target, met: target === undefined ? undefined : ours! <= target }
})
if (values.json) {
  console.log(
    JSON.stringify(Object.fromEntries(rows.map(({ name, muster, peer, unit }) => [name, { muster, peer, unit }]))),
  )
} else console.table(Object.fromEntries(rows.map(({ name, ...row }) => [name, row])))
