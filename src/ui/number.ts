const compact = new Intl.NumberFormat('en', { notation: 'compact', maximumFractionDigits: 1 })

/** 950, 1.5k, 2.3M. */
export function shortNumber(count: number): string {
  return compact.format(count).replace('K', 'k')
}
