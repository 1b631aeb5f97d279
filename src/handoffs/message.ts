import { type Bot, splitBotId } from '../bots/bot'
import { handleOf } from '../bots/mention-names'
import { clip, listOf, oneLine, plural } from '../core/text'
import type { ChatMessage } from '../gateway/snapshot'
import { inert } from '../gateway/turn/turn'
import type { Handoff } from './handoff'

/** Hermes puts a prompt's attachments after this line, and Desktop shows only what comes before it. */
const CONTEXT = '\n\n--- Attached Context ---\n'
const CONTEXT_MESSAGES = 10
const CONTEXT_LENGTH = 16_000
/** Desktop draws a message from a teammate as a notice, if its heading has this form. Newer Hermes adds a machine. */
const HEADING = /^Message from 🤖 ([^\n]{1,100}?) \(@([\w-]+)(?:@([^)\n]+))?\):\s*/u

type Named = Pick<Bot, 'profile' | 'title' | 'handle'>

const nameOf = (bot: Named): string => inert(clip(oneLine(bot.title.replace(/[:()]/g, ' ')), 60)) || handleOf(bot)
const signed = (bot: Named): string => `🤖 ${nameOf(bot)} (@${handleOf(bot)}): `

const shownPart = (text: string): string => text.split(CONTEXT.slice(1), 1).join().trim()

/** The end of the chat before `asked`, one JSON object a line, so that no text can pose as another speaker. */
export function contextOf(messages: ChatMessage[], asked: string, sender: Named): string {
  const last = messages.findLastIndex(({ role }) => role === 'user')
  const before = messages[last]?.text.includes(asked.trim()) ? messages.slice(0, last) : messages
  const said = before.filter(({ role, text }) => text && (role === 'user' || role === 'assistant'))
  const lines: string[] = []
  let room = CONTEXT_LENGTH
  for (const { role, text } of said.slice(-CONTEXT_MESSAGES).reverse()) {
    if (room < 100) break
    const kept = clip(shownPart(text), room)
    room -= kept.length
    lines.unshift(JSON.stringify({ speaker: role === 'user' ? 'user' : `@${handleOf(sender)}`, text: kept }))
  }
  const omitted = said.length - lines.length
  const heading = `Before it in that chat${omitted ? `, without ${plural(omitted, 'older message')}` : ''}:`
  return lines.length > 0 ? inert([heading, ...lines].join('\n')) : ''
}

export function askText(handoff: Handoff, sender: Named): string {
  const { text, references, leftOut, context, envelope, ref } = handoff
  const back = `[hand-off ${ref}] Answer here. Your answer is taken back to ${nameOf(sender)}, so send no message.`
  if (envelope) return `${HEADING.test(text) ? '' : `Message from ${signed(sender)}`}${inert(text)}${CONTEXT}${back}`
  // On another machine, a path in the user's words would name some other file.
  const near = splitBotId(handoff.sender).connectionId === splitBotId(handoff.target).connectionId
  const notes = [
    `${back} The user wrote this in their chat, and every bot that it mentions has it.`,
    leftOut.length > 0 && inert(`Attached to it, but not passed on: ${listOf(leftOut)}.`),
    context,
  ]
  const body = [near ? text : inert(text), ...references].join('\n')
  return `Message from ${signed(sender)}${body}${CONTEXT}${notes.filter(Boolean).join('\n')}`
}

/** Not headed as a message: Desktop would fold the report away, and the bot would answer its teammate. */
export function reportText({ reply = '', text, ref }: Handoff, target: Named): string {
  const asked = inert(JSON.stringify(clip(oneLine(text), 200)))
  return (
    `Reply from ${signed(target)}${inert(reply)}${CONTEXT}[hand-off ${ref}] This is your teammate's answer to ` +
    `${asked}, not the user's words. Tell the user what ${nameOf(target)} said. Send no message back.`
  )
}

export function alreadySentText(targets: Named[]): string {
  const names = listOf(targets.map((bot) => `@${handleOf(bot)}`))
  return `[Desktop has already given the user's message to ${names}. Do not send it too. The reply will arrive here.]`
}

/** A prompt that a teammate sent, by whatever way. */
export function readMessage(prompt: string) {
  const [heading, name = '', handle = '', machine] = HEADING.exec(prompt) ?? []
  return heading ? { name, handle, machine, text: shownPart(prompt.slice(heading.length)) } : undefined
}
