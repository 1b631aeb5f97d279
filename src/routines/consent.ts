import type { Routines } from './routines'

export const WAKE_QUESTION =
  'Some routines made elsewhere run only while their bot is awake. Wake bots for them? Overdue ones then run at once.'

export function answerWakeQuestion({ settings, bots }: Routines, wakeOthers: boolean): Promise<unknown> {
  return settings
    .update((stored) => ({ ...stored, wakeOthers }))
    .catch(bots.services.desktop.reportFailure('Could not save the answer'))
}
