import type { StoredValue } from '../storage/stored-value'
import { useAction } from '../ui/action'
import { Notice } from '../ui/notice'

/** Says that one of the inbox's records cannot be read or saved, and offers to begin a damaged one afresh. */
export function StoredProblem({ what, of }: { what: string; of: Pick<StoredValue<unknown>, 'problem' | 'reset'> }) {
  const resetting = useAction(() => of.reset())
  const problem = of.problem.value
  if (!problem) return null
  return (
    <Notice tone="error" action={problem.includes('damaged') ? { label: 'Reset', run: resetting.run } : undefined}>
      {what} may be incomplete. {resetting.error ?? problem}
    </Notice>
  )
}
