/** A zone's name, or minutes ahead of UTC where only that is known. Undefined is this computer's zone. */
export type Zone = string | number | undefined

/** Minutes ahead of UTC. */
export function offsetAt(at: number, zone?: Zone): number {
  if (typeof zone === 'number') return zone
  if (!zone) return 0 - new Date(at).getTimezoneOffset()
  const text = new Date(at).toLocaleString('en', { timeZone: zone, timeZoneName: 'longOffset' })
  const [, sign, hours = 0, minutes = 0] = /GMT([+−-])(\d\d):(\d\d)/.exec(text) ?? []
  return (sign && sign !== '+' ? -1 : 1) * (Number(hours) * 60 + Number(minutes))
}

function offsetText(offset: number): string {
  return `${offset < 0 ? '-' : '+'}${new Date(Math.abs(offset) * 60_000).toISOString().slice(11, 16)}`
}

/** `2030-03-01T09:00:00+01:00`, by this computer's clock. */
export function localTimestamp(at: number): string {
  return new Date(at + offsetAt(at) * 60_000).toISOString().slice(0, 19) + offsetText(offsetAt(at))
}

export function zoneName(zone?: Zone): string {
  if (typeof zone === 'number') return `UTC${zone ? offsetText(zone) : ''}`
  return (zone ?? new Intl.DateTimeFormat().resolvedOptions().timeZone).replace(/_/g, ' ')
}

const wallClock = new Intl.DateTimeFormat(undefined, {
  timeZone: 'UTC',
  weekday: 'short',
  month: 'short',
  day: 'numeric',
  hour: '2-digit',
  minute: '2-digit',
  hourCycle: 'h23',
})

/** A moment by the clocks of `zone`, and by the user's too when they differ. */
export function describeMoment(at: number, zone?: Zone): string {
  const [there, here] = [zone, undefined].map((each) => wallClock.format(at + offsetAt(at, each) * 60_000))
  const year = new Date(at).getFullYear()
  const suffix = year === new Date().getFullYear() ? '' : ` (${year})`
  return `${there === here ? here : `${there} ${zoneName(zone)} · ${here} your time`}${suffix}`
}
