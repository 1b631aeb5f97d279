import type { Draft } from '../../src/host/composer'
import { done, launch, type Muster, type MusterOptions, until, wait } from '../harness/muster'
import type { ModelCall } from '../script'

export const isReport = ({ prompt }: Pick<ModelCall, 'prompt'>) => prompt.startsWith('Reply from 🤖')

export const usual = (call: ModelCall) =>
  isReport(call) ? 'reported' : call.prompt.startsWith('Message from') ? `${call.profile} says fine` : 'noted'

/** Muster with Ada's Bot Chat in front. */
export async function chatWithAda(options: MusterOptions) {
  const muster = await launch({ script: usual, ...options })
  await open(muster, 'ada')
  return muster
}

export const open = (muster: Muster, name: string) => done(muster.app.bots.chats.open(muster.bot(name)))
/** Sends as Desktop does, which puts the attachments' references before the text. Gives the draft that it was left. */
export async function send(muster: Muster, text: string, attachments?: unknown[]) {
  let left: Draft | null = null
  const handler = (draft: Draft) => {
    left = draft
    const references = draft.attachments?.flatMap((it) => it?.refText ?? []).join('\n')
    return { text: [references, draft.text].filter(Boolean).join('\n\n') }
  }
  const { context } = muster.app.services.desktop
  const remove = context.register({ id: 'submit', area: 'composer.middleware', order: 9999, data: { handler } })
  await done(muster.desktop.composer.send(text, attachments)).finally(remove)
  return left
}
export const modelOf = (muster: Muster) => muster.app.handoffs.handoffs
export const latest = (muster: Muster) => modelOf(muster).all.value.at(-1)!
export const callsOf = ({ hermes }: Pick<Muster, 'hermes'>, profile: string) =>
  hermes.calls.filter((call) => call.profile === profile)
export const reports = (muster: Muster) => muster.hermes.calls.filter(isReport)

/** Waits for every hand-off to end, and then long enough for a double to show. */
export async function allOver(muster: Muster) {
  await until(() => modelOf(muster).all.value.every(({ stage }) => stage === 'over') && latest(muster))
  await wait(3000)
}
