import { sleep } from '../clock'
import { homeOf, setting } from '../profile'
import type { Params } from '../wire'
import type { Turn } from './turn'

export type Tool = (args: Params, turn: Turn) => unknown

/** A command that a bot's terminal really ran. */
export interface CommandRecord {
  command: string
  profile: string
  backend: string
  /** `local` is the host. */
  sandbox: string
}

const DANGERS: [RegExp, string][] = [
  [/\brm\s+-\w*r/, 'recursive delete'],
  [/\bchmod\s+(-\w+\s+)?777\b/, 'world/other-writable permissions'],
  [/\bcurl\b.*\|\s*(ba)?sh\b/, 'pipe remote content to shell'],
]

export const dangerIn = (command: string) => DANGERS.find(([pattern]) => pattern.test(command))?.[1]

async function approved(command: string, turn: Turn): Promise<boolean> {
  const { session } = turn
  const { backend } = session
  const { allowed } = backend.shellOf(session.surroundings)
  const danger = dangerIn(command)
  if (!danger || setting(session.profile, 'approvals.mode') === 'off') return true
  if (session.allowed.has(danger) || allowed.has(danger)) return true
  const choice = await backend.asks.ask(turn, 'approval', {
    command,
    description: danger,
    pattern_key: danger,
    pattern_keys: [danger],
    allow_session: true,
    allow_permanent: true,
    choices: ['once', 'session', 'always', 'deny'],
  })
  if (choice === 'session') session.allowed.add(danger)
  if (choice === 'always') allowed.add(danger)
  return ['once', 'session', 'always'].includes(choice)
}

/** Understands `echo`, `printenv`, `export` and `sleep`. Anything else succeeds in silence. */
const terminal: Tool = async ({ command = '' }, turn) => {
  const { backend, profile, hermes, surroundings } = turn.session
  const { exported } = backend.shellOf(surroundings)
  if (!(await approved(command, turn))) {
    return { output: '', exit_code: -1, error: 'BLOCKED: Command denied by user.', status: 'blocked' }
  }
  if (/\bsudo\b/.test(command) && !(await backend.asks.ask(turn, 'sudo', {}))) {
    return { output: 'sudo: a password is required', exit_code: 1, error: null }
  }
  const sandbox = setting(surroundings, 'terminal.backend') ?? 'local'
  hermes.commands.push({ command, profile: profile.name, backend: backend.name, sandbox })
  const output: string[] = []
  for (const part of String(command).split(/;|&&/)) {
    const env: Params = { HERMES_HOME: homeOf(surroundings.name), ...surroundings.env, ...exported }
    const expanded = part.replace(/\$\{?(\w+)\}?/g, (_, name) => env[name] ?? '').replace(/["']/g, '')
    const [program, ...words] = expanded.trim().split(/\s+/)
    const [name = '', value = ''] = words.join(' ').split('=')
    if (program === 'echo') output.push(words.join(' '))
    if (program === 'printenv') output.push(env[name] ?? '')
    if (program === 'export') exported[name] = value
    if (program === 'sleep') await sleep(Number(words[0]) * 1000, turn.signal)
  }
  return { output: output.join('\n'), exit_code: 0, error: null }
}

const offered = (choices?: string[]) => choices?.map((it, index) => (index ? it : `${it} (Recommended)`)) ?? null

const response = ({ question, choices }: Params, answer = '') => ({
  question,
  choices_offered: choices ?? null,
  user_response: answer.replace(/ \(Recommended\)$/, ''),
})

const clarify: Tool = async (args, turn) => {
  const { backend, hermes } = turn.session
  if (!args.questions) {
    const fields = { question: args.question, choices: offered(args.choices) }
    return response(args, await backend.asks.ask(turn, 'clarify', fields))
  }
  if (!hermes.kind.traits.batchQuestions) return { error: 'Question text is required.' }
  const questions = args.questions.map((it: Params, index: number) => ({
    qid: `q${index}`,
    question: it.question,
    choices: offered(it.choices),
    multi_select: Boolean(it.multi_select),
  }))
  const answers = await backend.asks.ask(turn, 'clarify', { questions })
  return { responses: args.questions.map((it: Params, index: number) => response(it, answers?.[`q${index}`])) }
}

const skillView: Tool = async ({ name }, turn) => {
  const { backend, profile, hermes } = turn.session
  const skill = profile.skills.find((it) => it.name === name)
  if (!skill) return { success: false, error: `Skill '${name}' not found.` }
  const { secret } = skill
  if (secret && !profile.env[secret]) {
    const fields = { prompt: `Enter ${secret}`, env_var: secret, metadata: { skill_name: name } }
    // A process-wide callback sends the request out under the turn that started last.
    const via = hermes.kind.traits.keepsProfilesApart ? turn.session : [...backend.working].at(-1)
    const value = await backend.asks.ask(turn, 'secret', fields, via)
    if (value) profile.env[secret] = value
  }
  return { success: true, name, setup_needed: Boolean(secret && !profile.env[secret]) }
}

/** An offered tool with no entry here succeeds at once. */
export const standardTools: Record<string, Tool> = { terminal, clarify, skill_view: skillView }
