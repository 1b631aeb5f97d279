import * as v from 'valibot'

export const SpendSchema = v.object({
  at: v.number(),
  bot: v.string(),
  model: v.optional(v.string()),
  /** Absent when the gateway did not say. */
  tokens: v.optional(v.number()),
})
/** One turn. It has no room if it was in a bot's own chat. */
export type Spend = v.InferOutput<typeof SpendSchema> & { room?: string }

export type Split = 'bot' | 'room' | 'model'

export interface Tally {
  /** The start of each day, by this computer's clock, ending with today. */
  days: Date[]
  /** The largest first. */
  series: { key: string; total: number; byDay: number[] }[]
  /** Turns by the hour of the day at which they ended. */
  hours: number[]
  uncounted: number
}

export function tally(spends: readonly Spend[], split: Split, dayCount: number, now: Date): Tally {
  const zeros = (length: number): number[] => Array(length).fill(0)
  const days = zeros(dayCount).map(
    (_, at) => new Date(now.getFullYear(), now.getMonth(), now.getDate() + at + 1 - dayCount),
  )
  // Days are told apart by date, not by length: two a year are not 24 hours long.
  const places = new Map(days.map((day, at) => [day.getMonth() * 32 + day.getDate(), at]))
  const series = new Map<string, Tally['series'][number]>()
  const hours = zeros(24)
  let uncounted = 0
  for (const spend of spends) {
    const date = new Date(spend.at)
    const day = places.get(date.getMonth() * 32 + date.getDate())
    if (day === undefined || date.getFullYear() !== days[day]?.getFullYear()) continue
    hours[date.getHours()] = (hours[date.getHours()] ?? 0) + 1
    if (spend.tokens === undefined) uncounted++
    if (!spend.tokens) continue
    const key = spend[split] ?? ''
    const one = series.get(key) ?? { key, total: 0, byDay: zeros(dayCount) }
    series.set(key, one)
    one.total += spend.tokens
    one.byDay[day] = (one.byDay[day] ?? 0) + spend.tokens
  }
  return { days, series: [...series.values()].sort((a, b) => b.total - a.total), hours, uncounted }
}
