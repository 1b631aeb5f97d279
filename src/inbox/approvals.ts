import { clip } from '../core/text'
import type { ApprovalChoice } from '../gateway/turn/types'
import type { Inbox, InboxItem } from './inbox'

export const CHOICES: Record<ApprovalChoice, string> = {
  once: 'Allow once',
  session: 'Allow in this session',
  always: 'Always allow',
  deny: 'Deny',
}

/** Without a choice, only that it was asked is known: no gateway says how an approval was answered elsewhere. */
export function approvalOutcome(choice: string | undefined, command: string): string {
  return clip(`${CHOICES[choice as ApprovalChoice] ?? 'Asked to run'}: ${command}`, 300)
}

/** Adds the item to recent activity, if it is an approval. */
export function recordApproval(inbox: Inbox, { id, bot, place, at, link, request }: InboxItem, choice?: string): void {
  if (request?.request.kind !== 'approval') return
  inbox.record({ id, kind: 'approval', bot, place, at, link, text: approvalOutcome(choice, request.request.command) })
}
