import { logFailure } from '../../core/errors'
import { readingPlace } from '../bot-chat'
import type { ChatSummary } from '../profile'
import { Session } from '../session'
import { listSessions } from '../sessions'
import type { Cron } from './cron'
import { timeOf } from './job'

export interface Run {
  /** When it began. */
  at: number
  outcome: 'running' | 'ok' | 'failed' | 'interrupted'
  error: string
}

/** How much of a job's name begins the title of its runs. */
const TITLE_NAME_LENGTH = 60

const OUTCOMES: Record<string, Run['outcome']> = {
  claimed: 'running',
  running: 'running',
  completed: 'ok',
  failed: 'failed',
}

/** A job's attempts, newest first. They outlive the job. */
export async function listRuns(cron: Cron, job: string, limit: number): Promise<Run[]> {
  const output = await cron.cli('runs', job, `--limit=${limit}`)
  return [...output.matchAll(/^\S+ +(\w+) +job=\S+ +source=\S+ +(\S+)(?:\r?\n {4}(.*))?/gm)].map(
    ([, status = '', at = '', error = '']) => ({ at: timeOf(at), outcome: OUTCOMES[status] ?? 'interrupted', error }),
  )
}

/** The conversations of a job's recent runs, newest first. */
export async function listRunChats(cron: Cron, job: string): Promise<ChatSummary[]> {
  const place = await readingPlace(cron.connection, cron.profile)
  // Where a run's id does not name its job, its title has to.
  const jobs = place.kind.namesJobInRun ? [] : await cron.list()
  const titledBy = ({ title }: ChatSummary) =>
    jobs.filter(({ name }) => title.startsWith(`${name.slice(0, TITLE_NAME_LENGTH).trim()} · `)).map(({ id }) => id)
  return (await listSessions(place))
    .filter((chat) => chat.id.startsWith(`cron_${job}_`) || titledBy(chat).join() === job)
    .sort((a, b) => b.at - a.at)
}

/** A run that failed before it reached the model has no conversation, and must not be given an earlier one's. */
function chatOfRun(chats: ChatSummary[], at: number, before = Number.POSITIVE_INFINITY): ChatSummary | undefined {
  return chats.findLast((chat) => chat.at >= at - 1000 && chat.at < before - 1000)
}

/** A job's attempts, each with the id of its conversation. A failure to find those leaves the attempts on show. */
export async function listHistory(cron: Cron, job: string, limit: number): Promise<(Run & { chat?: string })[]> {
  const runs = await listRuns(cron, job, limit)
  const chats = (runs[0] && (await listRunChats(cron, job).catch(logFailure('Could not list conversations')))) ?? []
  return runs.map((run, index) => ({ ...run, chat: chatOfRun(chats, run.at, runs[index - 1]?.at)?.id }))
}

/** What a run was asked and what it answered. `onScreen` keeps Desktop's own view of it loaded. */
export async function readRun({ connection, profile }: Cron, id: string, onScreen: boolean) {
  const place = await readingPlace(connection, profile)
  const session = await Session.resume(place, { id })
  const messages = await session.messages()
  if (!onScreen && !session.busy) await session.close()
  const last = messages.at(-1)
  return {
    asked: messages.find(({ role }) => role === 'user')?.text ?? '',
    reply: last?.role === 'assistant' ? last.text : '',
  }
}
