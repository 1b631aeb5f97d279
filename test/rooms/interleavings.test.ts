// @vitest-environment happy-dom
import fc from 'fast-check'
import { describe, expect, it } from 'vitest'
import { type Logged, STYLES } from '../../src/rooms/engine/entries'
import { done, KIND_NAMES, launch, type Muster, wait } from '../harness/muster'
import { logOf, messagesIn, settled } from '../harness/room'
import type { ModelCall } from '../script'

const RUNS = Number(process.env.MUSTER_INTERLEAVINGS ?? 500)
const BOTS = ['ada', 'bob', 'cy']
const LIMITS = { rounds: 2, messages: 4 }

const bot = fc.constantFrom(...BOTS)
const act = <Name extends string, Fields extends Record<string, fc.Arbitrary<unknown>>>(
  name: Name,
  fields = {} as Fields,
) => fc.record({ do: fc.constant(name), after: fc.constantFrom(0, 1, 3, 6, 10, 15, 25, 60, 400), ...fields })

const actions = fc.array(
  fc.oneof(
    { weight: 4, arbitrary: act('send', { to: fc.option(bot), style: fc.constantFrom(...STYLES) }) },
    act('stop', { bot: fc.option(bot) }),
    act('steer', { bot }),
    act('retry', { bot }),
    act('continue'),
    act('drop'),
    act('restart'),
    act('reload'),
    act('reloadPlugin'),
    act('loseAnswer'),
  ),
  { minLength: 2, maxLength: 7 },
)

const behaviours = fc.array(
  fc.record({
    says: fc.constantFrom('reply', 'reply', 'mention', 'pass', 'pass', 'error', 'tool'),
    delayMs: fc.constantFrom(0, 5, 30, 300),
  }),
  { minLength: 1, maxLength: 6 },
)

const refOf = ({ prompt }: { prompt: string }) => [...prompt.matchAll(/\[Muster room, turn (\w+)\]/g)].at(-1)?.[1]

/** Matches a text that has these words in this order. Words that were streamed while nobody listened may be missing. */
const fragmentsOf = (text: string) => new RegExp(text.split(/[\s…]+/).join('.*'))

/** Every reply names its author and the turn that it answers. */
function scriptOf(plan: { says: string; delayMs: number }[]) {
  const turns = new Map<unknown, (typeof plan)[number]>()
  return (call: ModelCall) => {
    const ref = refOf(call)
    const { says, delayMs } = turns.get(ref) ?? plan[turns.size % plan.length]!
    turns.set(ref, { says, delayMs })
    if (says === 'error') return { delayMs, error: { status: 401, message: 'No.' } }
    if (says === 'pass') return { delayMs, text: '(pass)' }
    if (says === 'tool' && call.toolResults.length === 0)
      return { tool: { name: 'terminal', args: { command: 'sleep 1' } } }
    const next = BOTS[(BOTS.indexOf(call.profile) + 1) % BOTS.length]
    return { delayMs, chunkMs: 4, text: `${call.profile} answers ${ref} ${says === 'mention' ? `@${next}` : 'fully'}` }
  }
}

async function play(muster: Muster, id: string, steps: any[]) {
  const room = () => muster.app.rooms.byId.value.get(id)!
  const sent: string[] = []
  const send = async (text: string, more: object) => {
    await done(room().send({ text, ...more }))
    sent.push(text)
  }
  await send('first', {})
  for (const step of steps) {
    await wait(step.after)
    const member = step.bot ? `local/${step.bot}` : undefined
    if (step.do === 'send') await send(`${step.to ? `@${step.to} ` : ''}message ${sent.length}`, { style: step.style })
    if (step.do === 'steer') await send(`steer ${sent.length}`, { steer: member })
    if (step.do === 'stop') await done(room().stop(member))
    if (step.do === 'retry') await done(room().retry(member!))
    if (step.do === 'continue') await done(room().continue())
    if (step.do === 'drop') muster.hermes.dropSockets()
    if (step.do === 'restart') muster.hermes.kill()
    if (step.do === 'loseAnswer') muster.hermes.faults.dropAnswer('prompt.submit')
    if (step.do === 'reload' || step.do === 'reloadPlugin') {
      await muster[step.do]()
      await done(room().log.loaded)
    }
  }
  await settled(room(), 10 * 60_000)
  return { sent, log: await logOf(room()) }
}

function check({ hermes }: Muster, sent: string[], log: Logged[]) {
  const ofKind = <Kind extends Logged['kind']>(kind: Kind) =>
    log.filter((entry): entry is Extract<Logged, { kind: Kind }> => entry.kind === kind)
  const turns = ofKind('turn')
  const starts = ofKind('started')

  expect(
    ofKind('user').map((message) => message.text),
    'no message lost or doubled',
  ).toEqual(sent)
  expect(turns.map((turn) => turn.id).sort(), 'one outcome a turn').toEqual(starts.map((start) => start.id).sort())

  for (const message of ofKind('user')) {
    for (const member of message.to) {
      const accountedFor = log
        .slice(message.seq)
        .some((entry) =>
          entry.kind === 'started' ? entry.bot === member : 'waiting' in entry && entry.waiting.includes(member),
        )
      expect(accountedFor, `${member} has a visible outcome for "${message.text}"`).toBe(true)
    }
  }

  for (const turn of turns) {
    const profile = turn.bot.replace('local/', '')
    const signature = `${profile} answers ${turn.id}`
    const calls = hermes.calls.filter((call) => refOf(call) === turn.id)
    const fresh = calls.filter((call) => call.toolResults.length === 0 && !call.prompt.includes('[System note'))
    expect(fresh.length, 'no prompt reaches the model twice').toBeLessThanOrEqual(1)
    if (turn.outcome === 'replied')
      expect(turn.text, 'the whole reply, to its own prompt').toMatch(new RegExp(`^${signature} (fully|@\\w+)$`))
    if (turn.outcome === 'stopped')
      expect(`${signature} fully @ada @bob @cy`, 'part of its own reply').toMatch(fragmentsOf(turn.text))
    const stored = JSON.stringify(hermes.profile(profile).sessions).includes(`${signature} fully`)
    if (stored)
      expect(turn.outcome, 'no finished reply is reported as a failure or a pass').toMatch(/replied|stopped|uncertain/)
    if (turn.outcome !== 'replied' && turn.outcome !== 'passed') continue
    const upTo = starts.find((start) => start.id === turn.id)!.seq
    const heard = hermes.calls
      .filter((call) => call.profile === profile)
      .flatMap(messagesIn)
      .map((message) => message.text)
    const owed = ofKind('user')
      .filter((message) => message.seq < upTo)
      .map((message) => message.text)
    expect(heard, 'a member that answers has been given every message').toEqual(expect.arrayContaining(owed))
  }

  let replies = 0
  let turnsTaken: string[] = []
  for (const entry of log) {
    if (['user', 'continue', 'retry'].includes(entry.kind)) [replies, turnsTaken] = [0, []]
    if (entry.kind === 'turn' && entry.outcome === 'replied') expect(++replies).toBeLessThanOrEqual(LIMITS.messages)
    if (entry.kind !== 'started') continue
    turnsTaken.push(entry.bot)
    expect(turnsTaken.filter((member) => member === entry.bot).length).toBeLessThanOrEqual(LIMITS.rounds)
  }
}

describe.each(KIND_NAMES)('a room on the %s gateway', (kind) => {
  it(`stays right through ${RUNS} interleavings of sends, stops, errors, drops, restarts and reloads`, async () => {
    const property = fc.asyncProperty(actions, behaviours, async (steps, plan) => {
      // Cy has a secret, and so a backend of its own.
      const profiles = { ada: {}, bob: {}, cy: { env: { PRIVATE: '1' } } }
      const muster = await launch({ kind, profiles, script: scriptOf(plan) })
      try {
        const { id } = await muster.room(BOTS, { limits: LIMITS })
        const { sent, log } = await play(muster, id, steps)
        check(muster, sent, log)
      } finally {
        muster.close()
        muster.hermes.kill()
      }
    })
    await fc.assert(property, { seed: 2027, numRuns: RUNS })
  }, 3_600_000)
})
