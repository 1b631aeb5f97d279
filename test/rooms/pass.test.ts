import { expect, it } from 'vitest'
import { isPass, withoutPossiblePass } from '../../src/rooms/engine/pass'
import { outcomeOf } from '../../src/rooms/turn-entry'

it.each(['(pass)', 'pass', 'Pass.', ' (PASS) \n', '*(pass)*', '`(pass)`', '[pass]', '（pass）', '"(pass)"', '(pass).'])(
  '%j is a pass, and no beginning of it is ever shown',
  (text) => {
    expect(isPass(text)).toBe(true)
    for (let end = 0; end <= text.length; end++) {
      expect(withoutPossiblePass(text.slice(0, end))).toBe('')
      expect(withoutPossiblePass(`Let me check.\n\n${text.slice(0, end)}`).trim()).toBe('Let me check.')
    }
  },
)

it.each(['Passwords rotate', 'pass the salt', 'The tests pass.', 'Paris', '(pass) but one thing'])(
  '%j is shown',
  (text) => {
    expect(isPass(text)).toBe(false)
    expect(withoutPossiblePass(text)).toBe(text)
  },
)

it('keeps what was said before a closing pass', () => {
  const result = { outcome: 'replied', text: 'It is 42.\n\n(pass)\n', preamble: 'Let me check.', steps: [] }
  expect(outcomeOf(result as any)).toEqual({ outcome: 'replied', text: 'Let me check.\n\nIt is 42.' })
})
