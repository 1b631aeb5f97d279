// @vitest-environment happy-dom
import { expect, it } from 'vitest'
import { Computer, done, launch, machine, until } from '../harness/muster'

// These samples are frozen: every later version must open them.
const BASE = { at: 1798880400000, sender: 'local/ada', target: 'local/bob', files: [], references: [], leftOut: [] }
const HANDOFFS = [
  {
    ...BASE,
    id: 'a',
    chat: 'c1',
    text: '@bob look',
    files: [{ name: 'a.png', mime: 'image/png', base64: '', path: '/tmp/a.png' }],
    references: ['@url:https://example.com'],
    leftOut: ['plan.pdf'],
    context: 'Before it in that chat:',
    stage: 'asking',
    ref: 'r1',
    ticket: { backend: 'bob', session: 'c2' },
    stopping: false,
    targetChat: 'c2',
    problem: { outcome: 'uncertain', reason: 'Lost track' },
  },
  { ...BASE, id: 'b', envelope: 'e', text: 'hi', stage: 'over', ref: 'r2', refusal: 'Bad key', dismissed: true },
  { ...BASE, id: 'c', text: '@bob and this', stage: 'reporting', ref: 'r3', reply: 'Fine' },
]
const TEAMWORK = { on: false, teach: false, written: { 'lab/rex': 123 } }

it('opens stored hand-offs and Teamwork, and delivers a reply that was waiting', async () => {
  const [hermes, computer] = [machine(), new Computer()]
  for (const [name, value] of Object.entries({ 'list of hand-offs': HANDOFFS, 'teamwork setting': TEAMWORK })) {
    await done(computer.database().use((db) => db.put('records', { format: 1, value }, [name, ''])))
  }
  const { handoffs, teamwork } = (await launch({ hermes, computer })).app.handoffs
  await until(() => handoffs.all.value[2]?.stage === 'over')
  expect(handoffs.all.value.slice(0, 2)).toEqual(HANDOFFS.slice(0, 2))
  expect(teamwork.settings.value.value).toEqual(TEAMWORK)
  expect(hermes.calls).toMatchObject([{ profile: 'ada', prompt: expect.stringContaining('(@bob): Fine') }])
})
