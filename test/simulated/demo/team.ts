import type { ModelCall, ModelStep, Script } from '../../script'
import type { Profile } from '../gateway'

const member = (title: string, description: string, shape: string, color: string): Partial<Profile> => ({
  description,
  soul: `You are ${title}. ${description}.`,
  ui_meta: { 'hermes-bots': { title, shape, color, group: 'Launch', groups: ['Launch'] } },
})

export const TEAM = {
  atlas: member('Atlas', 'Finds the facts', 'hexagon', '#14b8a6'),
  quill: member('Quill', 'Writes the words', 'drop', '#f97316'),
  vera: member('Vera', 'Checks the work', 'cloud', '#ec4899'),
}

/** What each member says to the user's first message in a room, and to later ones. */
const LINES: Record<string, [string, string]> = {
  atlas: [
    `Three things stand out in launches like ours:

1. **A demo beats a feature list.** People try first and read later.
2. **Tuesday morning** gets the most replies.
3. The usual complaint is *setup time*, and ours is one command.

@quill can you turn that into an announcement?`,
    'I looked again, and the sources agree with what we have. Nothing changes the plan.',
  ],
  quill: [
    `Here is a first draft:

> **Your bots, working as a team.** Ask once, watch them split the job, and step in whenever you like.

It ends with the one command:

\`\`\`sh
npm run demo
\`\`\`

@vera does it promise anything that we can't keep?`,
    'Here is a shorter one: **Ask once. Your bots do the rest.**',
  ],
  vera: [
    `| Claim | Verdict |
|---|---|
| They split the job | True |
| You can step in | True |
| One command | True, after \`npm ci\` |

It holds up. @user shall we launch on **Tuesday**, or wait a week?`,
    'Checked, and I have no objection.',
  ],
}

const PASS = '(pass)'

const typed = (text: string): ModelStep => ({ text, delayMs: 500, chunkMs: 35 })

function inRoom({ profile, prompt, messages, toolResults }: ModelCall): ModelStep {
  // Room prompts quote each new message with its author.
  const userSpoke = /"author":\s*"user"/.test(prompt)
  if (!userSpoke) return { text: PASS, delayMs: 400 }
  if (profile === 'atlas' && !toolResults.length) {
    return { delayMs: 400, tool: { name: 'web_search', args: { query: 'what makes a launch land' } } }
  }
  const spokeBefore = messages.some(({ role, text }) => role === 'assistant' && text && text !== PASS)
  return typed(LINES[profile]?.[spokeBefore ? 1 : 0] ?? `I'm **${profile}**, and new here. Give me something to do.`)
}

/** Fixed replies. No model is called. */
export const teamScript: Script = (call) =>
  call.prompt.includes(PASS)
    ? inRoom(call)
    : typed(
        `I'm ${call.profile === 'default' ? 'Hermes' : call.profile}, a scripted bot. Open the Launch room to watch the team work.`,
      )
