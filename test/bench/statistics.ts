export const sum = (values: number[]) => values.reduce((total, value) => total + value, 0)
export const mean = (values: number[]) => sum(values) / values.length

export function median(values: number[]) {
  const sorted = values.toSorted((a, b) => a - b)
  return mean(sorted.slice(Math.floor((sorted.length - 1) / 2), Math.floor(sorted.length / 2) + 1))
}

/** How long the scripted model takes to start each answer. Bot Mode polls every 2 s, so one delay would not be fair. */
export const MODEL_DELAYS_MS = [500, 2000, 3500, 5000]

/** Runs a measurement several times, and gives the median of each of its figures. */
export async function medianOf(runs: number, measure: (run: number) => Promise<Record<string, number>>) {
  const all: Record<string, number>[] = []
  for (let run = 1; run <= runs; run++) all.push(await measure(run))
  return Object.fromEntries(Object.keys(all[0]!).map((name) => [name, median(all.map((one) => one[name]!))]))
}
