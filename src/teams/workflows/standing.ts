import { plainPreview } from '../../bots/preview'
import { clip, plural } from '../../core/text'
import type { InboxItem } from '../../inbox/inbox'
import type { Room } from '../../rooms/room'
import { namesOf, OUTCOME_WORDS } from '../../rooms/wording'
import type { Runs } from './runs'

/** Where a run stands and what the user can do about it, for both the row of stages and the inbox. */
export interface Standing extends Pick<InboxItem, 'reply'> {
  text: string
  actions: NonNullable<InboxItem['actions']>
  /** Set when the inbox should list it. */
  needs?: 'sign-off' | 'failed-turn'
}

export function standingOf(runs: Runs, room: Room): Standing | undefined {
  const { progress, problem } = runs.of(room) ?? {}
  const end = { label: 'End run', run: () => runs.end(room) }
  if (problem)
    return { text: problem, needs: 'failed-turn', actions: [{ label: 'Retry', run: () => runs.check(room) }, end] }
  if (!progress) return undefined
  const { run, status, missing, turns, state, sent } = progress
  const { step } = run
  const stage = run.stages[step.stage]?.name
  const retry = (label: string) => ({ label, run: () => runs.retry(room, step) })
  const proceed = (label: string) => ({ label, run: () => runs.proceed(room, step) })
  switch (status) {
    case 'done':
    case 'lost':
      return {
        text: status === 'done' ? 'Finished.' : 'A new topic ended this run.',
        actions: [{ ...end, label: 'Dismiss' }],
      }
    case 'stopped':
      return { text: `Stopped at ${stage}.`, actions: [retry('Resume'), end] }
    case 'sign-off':
      return {
        text: `${stage} waits for your sign-off.`,
        needs: 'sign-off',
        reply: { label: 'Send back', send: (note) => runs.sendBack(room, step, note) },
        actions: [proceed('Approve'), end],
      }
    case 'budget':
      return {
        text: `Paused before ${stage}: this run has used ${plural(state.tokens - run.tokensBefore, 'token')}, which reaches the room’s budget.`,
        needs: 'failed-turn',
        actions: [{ label: 'Continue', run: () => runs.renew(room, step) }, end],
      }
    case 'failed': {
      const why = missing.map((bot) => {
        const { outcome = 'stopped', reason } = turns.get(bot) ?? {}
        const what = reason ? clip(reason, 200) : outcome === 'replied' ? 'empty reply' : OUTCOME_WORDS[outcome]
        return `${namesOf(room, [bot])} (${what})`
      })
      // The room lists a failed turn itself, and its Retry serves the stage too.
      const listed = missing.every((bot) => state.troubles.some((trouble) => trouble.bot === bot))
      return {
        text: `${stage} has no result from ${why.join(', ')}.`,
        needs: listed ? undefined : 'failed-turn',
        actions: [retry('Retry'), proceed('Skip'), end],
      }
    }
    default: {
      const waits = sent ? `Waiting for ${namesOf(room, missing) || 'the next stage'}.` : `${stage} is next.`
      return { text: `${waits} Keep Desktop open.`, actions: [{ label: 'Stop run', run: () => runs.stop(room) }] }
    }
  }
}

/** The room's run as an item of the inbox, if it needs the user. */
export function itemOf(runs: Runs, room: Room, open: (seq?: number) => void): InboxItem[] {
  const standing = standingOf(runs, room)
  if (!standing?.needs) return []
  const { run, turns, state } = runs.of(room)?.progress ?? {}
  const results = [...(turns?.values() ?? [])]
  const [first] = results
  const { needs: kind, text, reply, actions } = standing
  const excerpts = kind === 'sign-off' ? results.map((turn) => plainPreview(turn.text)) : []
  return [
    {
      id: `workflow ${room.id} ${run?.step.id} ${kind}`,
      kind,
      bot: first?.bot,
      place: room.definition.value.name,
      text: [run ? `${run.name}: ${text}` : text, ...excerpts].join('\n\n'),
      at: results.at(-1)?.at ?? state?.latest?.at ?? 0,
      link: { room: room.id },
      open: () => open(first?.seq),
      reply,
      actions,
    },
  ]
}
