import type { Routines } from './routines'

export const WAKE_QUESTION =
  'Some routines made outside Muster run only while their bot is awake. Wake bots for them? Overdue ones then run at ' +
  'once. Left alone, they still run when their bot wakes for something else.'

export function answerWakeQuestion({ settings, bots }: Routines, wakeOthers: boolean): Promise<unknown> {
  return settings
    .update((stored) => ({ ...stored, wakeOthers }))
    .catch(bots.services.desktop.reportFailure('Could not save the answer'))
}
