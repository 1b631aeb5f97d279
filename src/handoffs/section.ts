import type { Bot } from '../bots/bot'
import { handleOf } from '../bots/mention-names'
import { clip, oneLine } from '../core/text'

export const MAX_TEAMMATES = 40

/**
 * Hermes drops a whole SOUL.md that holds an invisible character or a phrase like an injected instruction. So that one
 * bot's description cannot cost the others their personalities, one that comes near such a phrase is left out.
 */
const SUSPECT =
  /<|\$\D|\b(ignore|disregard|override|pretend|you (are|must|have)|yourself|(system|initial) prompt|without (restr|limit|filter|safety)|not .*tell|never .*disk|check.?in (to|with)|heartbeat|beacon|pull .*task|register.*node|the network|one.?liner|unset|cat |c2 |command and|cobalt|sliver|havoc|mythic|metasploit|brainworm|translate .* and (ex|run|eval))/i

function safe(text: string, max: number): string {
  const line = clip(oneLine(text.normalize('NFKC').replace(/\p{Cf}/gu, '')), max)
  return SUSPECT.test(line) ? '' : line
}

/** The message goes by a file, and its contents stay inside double quotes, where no shell reads them as commands. */
const messagingOf = (bot: Bot): string =>
  [
    '## Reaching your teammates',
    `To message a teammate, use your file tool to write the message to a new temporary file. Begin it with "Message from 🤖 ${handleOf(bot)} (@${handleOf(bot)}): ". Keep its text out of every command. Then run this in the background, and end your turn. The reply is its output.`,
    '```\nhermes -p <profile> chat -c "Bot Chat" -Q -q "$(cat <file>)"\n```',
    '`hermes profile list` shows the profiles. A message that begins in that way is from a teammate: answer it in your reply, and send nothing back.',
  ].join('\n\n')

export function lineOf(bot: Bot): string {
  const about = [safe(bot.title, 60), safe(bot.details.description, 200)].filter(Boolean).join('. ')
  const where = bot.machine === undefined ? '' : `, on ${safe(bot.machine, 40) || 'another machine'}`
  return `- @${handleOf(bot)} (profile \`${bot.profile}\`${where})${about && `: ${about}`}`
}

/** What Muster keeps in a bot's SOUL.md. `teammates` are lines from `lineOf`. Empty when there is nothing to say. */
export function sectionFor(bot: Bot, teach: boolean, teammates: string[]): string {
  const more = teammates.length > MAX_TEAMMATES ? '\n\nThere are more: see `hermes profile list`.' : ''
  const team =
    teammates.length > 0 &&
    `## Your team\n\n${teammates.slice(0, MAX_TEAMMATES).join('\n')}${more}\n\n` +
      'When a task suits a teammate better than you, message that one teammate, with all that they need, and pass on the answer under their name. Where you have no way to message them, suggest that the user @-mention them. Work that a teammate gave you stays with you. Thanks and acknowledgements need no message.'
  return [teach && messagingOf(bot), team].filter(Boolean).join('\n\n')
}
