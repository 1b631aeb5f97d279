import { shortNumber } from '../ui/number'

interface BarChartProps {
  title: string
  /** One for each bar. */
  labels: string[]
  /** Stacked from the bottom. */
  series: { name: string; color: string; values: number[] }[]
}

export function BarChart({ title, labels, series }: BarChartProps) {
  const totals = labels.map((_, at) => series.reduce((sum, { values }) => sum + (values[at] ?? 0), 0))
  const top = Math.max(1, ...totals)
  return (
    <section aria-label={title}>
      <div class="mu-row">
        <h3 class="mu-label mu-grow">{title}</h3>
        <small>peak {shortNumber(Math.max(...totals))}</small>
      </div>
      <div class="mu-bars">
        {labels.map((label, at) => {
          const parts = series.flatMap(({ values, ...part }) => (values[at] ? { ...part, value: values[at] } : []))
          const told = `${label}: ${parts.map(({ name, value }) => `${name} ${shortNumber(value)}`).join(', ') || 0}`
          return (
            <div key={label} role="img" aria-label={told} title={told}>
              {parts.map(({ color, value }) => (
                <i key={color} style={{ background: color, height: `${(100 * value) / top}%` }} />
              ))}
            </div>
          )
        })}
      </div>
      <div class="mu-row mu-axis" aria-hidden="true">
        {[0, labels.length >> 1, -1].map((at) => (
          <small key={at}>{labels.at(at)}</small>
        ))}
      </div>
    </section>
  )
}
