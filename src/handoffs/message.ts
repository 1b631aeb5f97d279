import { type Bot, splitBotId } from '../bots/bot'
import { handleOf } from '../bots/mention-names'
import { clip, listOf, oneLine, plural } from '../core/text'
import type { ChatMessage } from '../gateway/snapshot'
import { inert } from '../gateway/turn/turn'
import { HIDDEN_FROM_HERE } from '../host/composer'
import type { Handoff } from './handoff'

const CONTEXT_MESSAGES = 10
const CONTEXT_LENGTH = 16_000
/** Desktop draws a message from a teammate as a notice, if its heading has this form. Newer Hermes adds a machine. */
const HEADING = /^Message from 🤖 ([^\n]{1,100}?) \(@([\w-]+)(?:@([^)\n]+))?\):\s*/u

type Named = Pick<Bot, 'profile' | 'title' | 'handle'>

const nameOf = (bot: Named): string => inert(clip(oneLine(bot.title.replace(/[:()]/g, ' ')), 60)) || handleOf(bot)
const signed = (bot: Named): string => `🤖 ${nameOf(bot)} (@${handleOf(bot)}): `

const markOf = (id: string): string => `[hand-off ${id}]`
const shownPart = (text: string): string => text.split(HIDDEN_FROM_HERE.slice(1), 1).join().trim()

/** A bot's words can neither attach a file nor open a hidden part, where they would pass for Muster's. */
const botsWords = (text: string): string =>
  inert(text).replace(/^-(?=-- (Attached Context|Context Warnings))/gm, '-\u2060')

/** For the bot in front, which would otherwise deliver the message too. The ids mark the message's place in its chat. */
export function deliveredNote(ids: string[], targets: Named[]): string {
  const names = listOf(targets.map((bot) => `@${handleOf(bot)}`))
  return (
    `${ids.map(markOf).join('')} Desktop has already given this message to ${names}, and will bring the reply here. ` +
    'Do not pass it on or wait for the reply. Do any part that is meant for you, or else just say that you have asked.'
  )
}

/** The end of the chat before hand-off `id`, one JSON object a line, so that no text can pose as another speaker. */
export function contextOf(messages: ChatMessage[], id: string, sender: Named): string {
  const own = messages.findIndex(({ role, text }) => role === 'user' && text.includes(markOf(id)))
  const before = own < 0 ? messages : messages.slice(0, own)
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
  const back = `${markOf(ref)} Answer here. Your answer is taken back to ${nameOf(sender)}, so send no message.`
  if (envelope)
    return `${HEADING.test(text) ? '' : `Message from ${signed(sender)}`}${botsWords(text)}${HIDDEN_FROM_HERE}${back}`
  // On another machine, a path in the user's words would name some other file.
  const near = splitBotId(handoff.sender).connectionId === splitBotId(handoff.target).connectionId
  const notes = [
    `${back} The user wrote this in their chat, and every bot that it mentions has it.`,
    leftOut.length > 0 && inert(`Attached to it, but not passed on: ${listOf(leftOut)}.`),
    context,
  ]
  const body = [near ? text : inert(text), ...references].join('\n')
  return `Message from ${signed(sender)}${body}${HIDDEN_FROM_HERE}${notes.filter(Boolean).join('\n')}`
}

/** Not headed as a message: Desktop would fold the report away, and the bot would answer its teammate. */
export function reportText({ reply = '', text, ref }: Handoff, target: Named): string {
  const asked = inert(JSON.stringify(clip(oneLine(text), 200)))
  return (
    `Reply from ${signed(target)}${botsWords(reply)}${HIDDEN_FROM_HERE}${markOf(ref)} This is your teammate's answer to ` +
    `${asked}, not the user's words. Tell the user what ${nameOf(target)} said. Send no message back.`
  )
}

/** A prompt that a teammate sent, by whatever way. */
export function readMessage(prompt: string) {
  const [heading, name = '', handle = '', machine] = HEADING.exec(prompt) ?? []
  return heading ? { name, handle, machine, text: shownPart(prompt.slice(heading.length)) } : undefined
}
