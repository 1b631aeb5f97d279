import { done, launch, type Muster, type MusterOptions, until } from '../harness/muster'
import { questionsIn } from '../harness/room'
import type { Script } from '../script'

const TOOLS = {
  tidy: { name: 'terminal', args: { command: 'rm -rf old' } },
  slow: { name: 'terminal', args: { command: 'rm -rf old; sleep 60' } },
  root: { name: 'terminal', args: { command: 'sudo ls' } },
  plan: { name: 'clarify', args: { question: 'Which day?', choices: ['Mon', 'Tue'] } },
}

export const script: Script = (call) => {
  const asked = (questionsIn(call).at(-1) ?? call.prompt).replace(/^@\w+ /, '')
  if (asked.startsWith('fail')) return { error: { status: 401, message: 'The key was refused' } }
  const tool = TOOLS[asked as keyof typeof TOOLS]
  if (tool) return call.toolResults[0] ? `Did: ${call.toolResults[0]}` : { tool }
  return asked === 'call me' ? 'Is that right, @user?' : 'Fine.'
}

/** Muster, on a gateway whose bots ask for things. */
export const launchAsking = (options: MusterOptions = {}) => launch({ script, ...options })

export const openBotChat = (muster: Muster, name: string) => done(muster.app.bots.chats.open(muster.bot(name)))

export async function chat(muster: Muster, text: string) {
  await done(muster.desktop.composer.send(text))
}

export async function chatToEnd(muster: Muster, text: string) {
  await chat(muster, text)
  const { view } = muster.desktop.chat
  await until(() => view.get().messages.at(-1)?.role === 'assistant' && !view.get().messages.at(-1)?.streaming)
  await until(() => muster.app.bots.activity.working.value.size === 0)
}
